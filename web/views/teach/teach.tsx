import { ArrowRight } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Paged } from '../../../jobs/operations/operations.js';
import type { ShownPage } from '../../../src/server/schemas/pages.js';
import type { Site } from '../../../src/server/schemas/sites.js';
import type { Topic } from '../../../src/server/schemas/topics.js';
import { apiUrl, post } from '../../api/client.js';
import { useResource } from '../../api/use-resource.js';
import { useSubmit } from '../../api/use-submit.js';
import { Button } from '../../components/button.js';
import { Labelled, Select } from '../../components/inputs.js';
import { Header } from '../../components/layout.js';
import { Notice } from '../../components/notice.js';
import { Loaded } from '../../components/states.js';
import { plural } from '../../format.js';
import type { Subject } from './use-lesson.js';
import { Workbench } from './workbench.js';

const NEW_TOPIC = '';

const STEPS = [
  ['Open a list page', 'Any page that shows several records: a category, a search result, a table.'],
  ['Click one record', 'One click for each field. The other records light up at once.'],
  ['Pick a schedule', 'Changes flow to your stream, and a redesign is caught and repaired.'],
];

/** People paste addresses without their scheme. */
const withScheme = (typed: string): string => (/^[a-z][\w+.-]*:\/\//i.test(typed) ? typed : `https://${typed}`);

interface OpenPageProps {
  topics: Topic[];
  /** One that is taught anew keeps its address and its topic. */
  site?: Site;
  onOpen(subject: Subject): void;
}

function OpenPage({ topics, site, onOpen }: OpenPageProps): VNode {
  const [typed, setTyped] = useState(site?.start[0] ?? '');
  const [topicName, setTopicName] = useState(site?.topic ?? (topics.length === 1 ? topics[0].name : NEW_TOPIC));
  const [render, setRender] = useState(false);
  const { busy, error, submit } = useSubmit();
  const address = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => address.current?.focus(), []);

  async function open(): Promise<void> {
    const url = withScheme(typed.trim());
    const page = await post<ShownPage>(['pages'], { url, render });
    onOpen({ url, page, render, site: site?.name, topic: topics.find(({ name }) => name === topicName) });
  }
  const options = topics.map(({ name, sites }): [string, string] => [name, `${name} (${plural(sites, 'site')})`]);

  return (
    <div class="teach-start">
      <form
        class="card card-body stack"
        onSubmit={(event) => {
          event.preventDefault();
          void submit(open);
        }}
      >
        <div class="teach-address">
          <Labelled label="Address of a list page">
            <input
              ref={address}
              required
              readOnly={Boolean(site)}
              inputMode="url"
              placeholder="https://shop.example/books"
              value={typed}
              onInput={(event) => setTyped(event.currentTarget.value)}
            />
          </Labelled>
          <Labelled label="Topic">
            <Select
              label="Topic"
              options={site ? [[site.topic, site.topic]] : [...options, [NEW_TOPIC, 'A new topic']]}
              value={topicName}
              onChoose={setTopicName}
            />
          </Labelled>
          <Button kind="primary" icon={ArrowRight} submit busy={busy}>
            Open
          </Button>
        </div>
        <label class="row unbroken muted">
          <input type="checkbox" checked={render} onChange={(event) => setRender(event.currentTarget.checked)} />
          The page needs JavaScript to show its records
        </label>
        {error && <Notice tone="bad">{error.message}</Notice>}
      </form>
      <ol class="steps">
        {STEPS.map(([title, text]) => (
          <li>
            <strong>{title}</strong>
            <span class="muted">{text}</span>
          </li>
        ))}
      </ol>
    </div>
  );
}

function OpenSite({ name, ...props }: OpenPageProps & { name: string }): VNode {
  const site = useResource<Site>(apiUrl(['sites', name]), { live: false });
  return <Loaded from={site}>{(loaded) => <OpenPage {...props} site={loaded} />}</Loaded>;
}

export function Teach({ name }: { name?: string }): VNode {
  const topics = useResource<Paged<Topic>>(apiUrl(['topics'], { limit: 500 }), { live: false });
  const [subject, setSubject] = useState<Subject | undefined>(undefined);
  if (subject) return <Workbench subject={subject} onLeave={() => setSubject(undefined)} />;
  return (
    <>
      <Header title="Teach a site" about="No selectors. In a topic that already has sites, often not even a click." />
      <Loaded from={topics}>
        {({ items }) =>
          name ? (
            <OpenSite name={name} topics={items} onOpen={setSubject} />
          ) : (
            <OpenPage topics={items} onOpen={setSubject} />
          )
        }
      </Loaded>
    </>
  );
}
