import { ArrowRight } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { AddressList } from '../../../src/config/addresses.js';
import { BUILT_IN_TOPIC, PRODUCTS } from '../../../src/config/built-in-topic.js';
import type { Look, ShownPage } from '../../../src/server/schemas/pages.js';
import type { Topic } from '../../../src/server/schemas/sites.js';
import { post } from '../../api/client.js';
import { useSubmit } from '../../api/use-post.js';
import { Button } from '../../components/button.js';
import { Labelled, Select } from '../../components/inputs.js';
import { Notice } from '../../components/states.js';
import { AccessSettings, type SiteSettings } from '../../components/site-form.js';
import { plural, withScheme } from '../../format.js';
import { remarksOn, type Pasted } from './many-sites.js';
import type { Subject } from './saved-lesson.js';

const NEW_TOPIC = '';
/** It is made with its first site. */
const BUILT_IN: Topic = { ...PRODUCTS, name: BUILT_IN_TOPIC, source: 'api', keywords: [], watch: [], sites: 0 };
const BARE_HOST = /^\s*([\p{L}\d-]+(?:\.[\p{L}\d-]+)+)\s*$/gmu;

const STEPS = [
  ['Paste an address', 'Of a shop, a category or a product. Or paste a whole list of them.'],
  ['Check what was found', 'Click a value on the page to correct it, or to teach a list of anything else.'],
  ['Pick a schedule', 'Changes flow to your stream, and a redesign is caught and repaired.'],
];

interface AddressFormProps {
  topics: Topic[];
  onOpen(subject: Subject): void;
  onPaste(pasted: Pasted): void;
}

async function addressesIn(typed: string): Promise<AddressList> {
  if (!/\s/.test(typed)) return { urls: [withScheme(typed)], skipped: [] };
  return post(['addresses'], { text: typed.replace(BARE_HOST, 'https://$1/') });
}

export function AddressForm({ topics: stored, onOpen, onPaste }: AddressFormProps): VNode {
  const topics = stored.some(({ name }) => name === BUILT_IN_TOPIC) ? stored : [...stored, BUILT_IN];
  const [typed, setTyped] = useState('');
  const [topicName, setTopicName] = useState(stored.length === 1 ? stored[0].name : BUILT_IN_TOPIC);
  const [settings, setSettings] = useState<SiteSettings>({});
  const { busy, error, submit } = useSubmit();
  const address = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => address.current?.focus(), []);

  async function open(): Promise<void> {
    const list = await addressesIn(typed.trim());
    const [url, ...further] = list.urls;
    if (!url || !URL.canParse(url))
      throw new Error('That is no address of a page. One looks like https://shop.example/books.');
    const topic = topics.find(({ name }) => name === topicName);
    if (!topic) {
      const page = await post<ShownPage>(['pages'], { url, settings });
      return onOpen({ page, settings: { ...settings, start: list.urls } });
    }
    const pasted = { ...list, settings: { ...settings, topic: topic.name } };
    if (further.length + list.skipped.length > 0) return onPaste(pasted);
    const look = await post<Look>(['looks'], { url, settings: pasted.settings });
    if (look.kind === 'product') return onPaste(pasted);
    const { page, name } = look;
    const remarks = remarksOn(look);
    onOpen({ page, topic, name, remarks, settings: { ...settings, ...look.settings } });
  }

  function submitOnEnter(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey) return;
    event.preventDefault();
    address.current?.form?.requestSubmit();
  }
  const options = topics.map(({ name, sites }): [string, string] => [
    name,
    sites > 0 ? `${name} (${plural(sites, 'site')})` : name,
  ]);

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
          <Labelled label="One address, or many">
            <textarea
              ref={address}
              required
              inputMode="url"
              placeholder="https://shop.example/collections/all"
              value={typed}
              onInput={(event) => setTyped(event.currentTarget.value)}
              onKeyDown={submitOnEnter}
            />
          </Labelled>
          <Labelled label="Topic">
            <Select
              label="Topic"
              options={[...options, [NEW_TOPIC, 'A new topic']]}
              value={topicName}
              onChoose={setTopicName}
            />
          </Labelled>
          <Button kind="primary" icon={ArrowRight} submit busy={busy}>
            Open
          </Button>
        </div>
        <details>
          <summary>JavaScript and login</summary>
          <div class="stack access">
            <AccessSettings settings={settings} onChange={(changes) => setSettings({ ...settings, ...changes })} />
          </div>
        </details>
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
