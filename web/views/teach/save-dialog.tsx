import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { apiUrl, post, request } from '../../api/client.js';
import { Dialog } from '../../components/dialog.js';
import { Labelled, Select } from '../../components/inputs.js';
import { HOURLY, ScheduleInput } from '../../components/schedule.js';
import { toast } from '../../components/toasts.js';
import { go } from '../../route.js';
import type { Lesson, Subject } from './use-lesson.js';

const NAME_RULE = {
  pattern: '[A-Za-z0-9][\\w\\-]{0,63}',
  title: 'Up to 64 letters, digits, "-" and "_".',
  required: true,
};

const nameFromAddress = (url: string): string =>
  new URL(url).hostname
    .replace(/^www\./, '')
    .replace(/\W+/g, '-')
    .replace(/^-|-$/g, '')
    .slice(0, 64);

interface SavingProps {
  subject: Subject;
  lesson: Lesson;
  onClose(): void;
}

export function RelearnDialog({ subject: { site = '', render }, lesson: { examples }, onClose }: SavingProps): VNode {
  const save = (): Promise<void> =>
    request('PATCH', apiUrl(['sites', site]), { examples, ...(render && { render }) }).then(() => go('sites', site));
  return (
    <Dialog title={`Teach ${site} anew?`} confirm="Save and run" onConfirm={save} onClose={onClose}>
      <p class="muted">Its next version is learned from these examples. Its records and settings stay.</p>
    </Dialog>
  );
}

export function SaveDialog({ subject, lesson, onClose }: SavingProps): VNode {
  const { url, page, render, topic } = subject;
  const taught = Object.keys(lesson.taught);
  const [name, setName] = useState(nameFromAddress(url));
  const [topicName, setTopicName] = useState(topic?.name ?? '');
  const [key, setKey] = useState(taught[0]);
  const [schedule, setSchedule] = useState(HOURLY);
  const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone;

  async function save(): Promise<void> {
    await post(['sites'], {
      ...{ name, topic: topicName, start: [url], schedule, timezone, page: page.id },
      ...(render && { render }),
      ...(!topic && { newTopic: { fields: lesson.taught, key: [key] } }),
      ...(lesson.proposed ? { acceptProposal: true } : { examples: lesson.examples }),
    });
    toast(`${name} is saved. Its first run starts now.`);
    go('sites', name);
  }

  return (
    <Dialog title="Save the site" confirm="Save and run" onConfirm={save} onClose={onClose}>
      <Labelled label="Name of the site">
        <input {...NAME_RULE} value={name} onInput={(event) => setName(event.currentTarget.value)} />
      </Labelled>
      {!topic && (
        <>
          <Labelled label="Name of the new topic">
            <input
              {...NAME_RULE}
              placeholder="books, laptops, jobs…"
              value={topicName}
              onInput={(event) => setTopicName(event.currentTarget.value)}
            />
          </Labelled>
          <Labelled label="A record is identified by its">
            <Select
              label="A record is identified by its"
              options={taught.map((field) => [field, field])}
              value={key}
              onChoose={setKey}
            />
          </Labelled>
        </>
      )}
      <ScheduleInput value={schedule} onChange={setSchedule} />
      <p class="muted">Times are in {timezone}. Links to further pages of the list are followed.</p>
    </Dialog>
  );
}
