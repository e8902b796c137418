import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Paged } from '../../../jobs/operations/operations.js';
import type { Fields } from '../../../src/engine/values/fields.js';
import type { Site, Topic } from '../../../src/server/schemas/sites.js';
import { apiUrl, post, request, type ApiError } from '../../api/client.js';
import { useResource } from '../../api/use-resource.js';
import { Dialog } from '../../components/dialog.js';
import { Labelled, Select, TextInput } from '../../components/inputs.js';
import {
  AccessSettings,
  PageSettings,
  requireWholeLogin,
  ScheduleSettings,
  type SiteSettings,
} from '../../components/site-form.js';
import { toast } from '../../components/toasts.js';
import { go } from '../../route.js';
import { DecisionDialog } from '../site/consequences.js';
import { FormerChoice, NAME_RULE, nameFromAddress, usualSettings, type Former } from './naming.js';
import { dropLesson } from './saved-lesson.js';
import { Trial } from './trial.js';
import { except, type Lesson } from './use-lesson.js';

interface SavingProps {
  lesson: Lesson;
  onClose(): void;
}

const NEW_TOPIC = '';
const unlessEmpty = (fields: Fields): Fields | undefined => (Object.keys(fields).length > 0 ? fields : undefined);
const allTaught = ({ taught }: Lesson): Fields => ({ ...taught.list, ...taught.detail });

/** What was clicked, as the API takes it. */
function teachingOf({ subject, corrections, list, detail, taught }: Lesson): { page: string } {
  const ofDetail = detail?.examples.length && {
    detailPage: detail.page.id,
    detail: {
      link: detail.link,
      fields: Object.keys(taught.detail),
      examples: detail.examples.map((example) => ({ ...example, page: detail.url })),
    },
  };
  return {
    page: subject.page.id,
    ...(corrections ? { acceptProposal: true } : { examples: list.examples }),
    ...ofDetail,
  };
}

export function RelearnDialog({ lesson, onClose }: SavingProps): VNode | null {
  const { site: name = '', topic } = lesson.subject;
  const url = apiUrl(['sites', name]);
  const { data: site } = useResource<Site>(url, { live: false });
  // A field that is now clicked on the list is no longer read from a record's own page.
  const unset =
    !lesson.detail?.examples.length && site?.detailFields.some((field) => field in lesson.taught.list)
      ? ['detail']
      : [];
  const change = { ...teachingOf(lesson), newFields: unlessEmpty(except(allTaught(lesson), topic?.fields)), unset };
  async function save(): Promise<void> {
    await request('PATCH', url, change);
    dropLesson(name);
    go('sites', name);
  }
  if (!site) return null;
  return (
    <DecisionDialog
      site={site}
      decision={{ change }}
      title={`Teach ${name} anew?`}
      about="Its next version is learned from these examples. Its settings stay."
      confirm="Save and run"
      run={save}
      done={`${name} is being learned anew.`}
      onClose={onClose}
    />
  );
}

/** How the site comes into its topic, which is made or gains fields as the lesson needs. */
function topicPart(lesson: Lesson, stored: Topic | undefined, name: string, key: string): object {
  const { topic: builtIn } = lesson.subject;
  const fields = allTaught(lesson);
  if (stored) return { topic: stored.name, newFields: unlessEmpty(except(fields, stored.fields)) };
  if (builtIn) return { topic: builtIn.name, newTopic: { fields: { ...builtIn.fields, ...fields }, key: builtIn.key } };
  return { topic: name, newTopic: { fields, key: [key] } };
}

export function SaveDialog({ lesson, onClose }: SavingProps): VNode | null {
  const { subject, taught } = lesson;
  const topics = useResource<Paged<Topic>>(apiUrl(['topics'], { limit: 500 }), { live: false }).data?.items;
  const [name, setName] = useState(subject.name ?? nameFromAddress(subject.page.url));
  const [joined, join] = useState(subject.topic?.name ?? NEW_TOPIC);
  const [newTopic, setNewTopic] = useState('');
  const [key, setKey] = useState(Object.keys(taught.list)[0]);
  const [former, setFormer] = useState<Former>(undefined);
  if (!topics) return null;

  const settings = { ...usualSettings(), ...subject.settings };
  const form = {
    settings,
    onChange: (changes: SiteSettings) =>
      lesson.update({ subject: { ...subject, settings: { ...settings, ...changes } } }),
  };
  const stored = topics.find((topic) => topic.name === joined);
  const siteIn = (topic: string): { page: string } => ({
    ...settings,
    ...topicPart(lesson, stored, topic, key),
    ...teachingOf(lesson),
  });

  async function save(): Promise<void> {
    requireWholeLogin(settings);
    await post(['sites'], { ...siteIn(newTopic), name, former: former || undefined }).catch((error: ApiError) => {
      if (error.code === 'site-removed') setFormer('');
      throw error;
    });
    dropLesson();
    toast(`${name} is saved. Its first run starts now.`);
    go('sites', name);
  }

  const ofTopic = (stored ?? subject.topic)?.fields ?? {};
  const untaught = (fields: Fields): string[] => Object.keys(except(fields, allTaught(lesson)));
  const topicOptions = topics.map(({ name }): [string, string] => [name, name]);
  return (
    <Dialog title="Save the site" confirm="Save and run" wide onConfirm={save} onClose={onClose}>
      <div class="pair">
        <div class="stack">
          <TextInput label="Name of the site" {...NAME_RULE} value={name} onChange={setName} />
          <FormerChoice value={former} onChoose={setFormer} />
          {!subject.topic && topics.length > 0 && (
            <Labelled label="Topic">
              <Select
                label="Topic"
                options={[[NEW_TOPIC, 'A new topic'], ...topicOptions]}
                value={joined}
                onChoose={join}
              />
            </Labelled>
          )}
          {joined === NEW_TOPIC && (
            <>
              <TextInput
                label="Name of the new topic"
                {...NAME_RULE}
                placeholder="books, laptops, jobs…"
                value={newTopic}
                onChange={setNewTopic}
              />
              <Labelled label="A record is identified by its">
                <Select
                  label="A record is identified by its"
                  options={Object.keys(taught.list).map((field) => [field, field])}
                  value={key}
                  onChoose={setKey}
                />
              </Labelled>
            </>
          )}
          <ScheduleSettings {...form} />
        </div>
        <div class="stack">
          <PageSettings {...form} />
          <AccessSettings {...form} />
        </div>
      </div>
      <Trial
        site={siteIn(`trial-${subject.page.id}`)}
        untaught={{ ofTopic: untaught(ofTopic), others: untaught(except(lesson.fields, ofTopic)) }}
      />
    </Dialog>
  );
}
