import { Plus, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Paged } from '../../../jobs/operations/operations.js';
import type { WatchRule } from '../../../src/config/topic-schema.js';
import type { Site, Topic } from '../../../src/server/schemas/sites.js';
import { apiUrl, request } from '../../api/client.js';
import { useResource } from '../../api/use-resource.js';
import { useSubmit } from '../../api/use-post.js';
import { Button } from '../../components/button.js';
import { Select } from '../../components/inputs.js';
import { Notice, Loaded } from '../../components/states.js';
import { slotsOf, type Slot } from '../../picking/slots.js';

const TOPICS = apiUrl(['topics'], { limit: 500 });

/** Each test in words, and what is given with it. */
const TESTS = {
  dropsBy: { words: 'drops by', takes: 'percent' },
  risesBy: { words: 'rises by', takes: 'percent' },
  below: { words: 'falls below', takes: 'amount' },
  above: { words: 'rises above', takes: 'amount' },
  becomes: { words: 'becomes', takes: 'value' },
  added: { words: 'A record is added', takes: undefined },
  removed: { words: 'A record is removed', takes: undefined },
  undercuts: { words: 'Another site undercuts', takes: 'site' },
} as const;

type Test = keyof typeof TESTS;

function sentenceOf(rule: WatchRule): string {
  const test = (Object.keys(TESTS) as Test[]).find((each) => each in rule)!;
  const { words, takes } = TESTS[test];
  const given = takes && `${rule[test]}${takes === 'percent' ? '%' : ''}`;
  return [rule.field, words, given, rule.currency].filter(Boolean).join(' ');
}

function testsOf({ type }: Slot): Test[] {
  if (type === 'price' || type === 'number') return ['dropsBy', 'risesBy', 'below', 'above'];
  return type === 'choice' ? ['becomes'] : [];
}

function NewWatch({ site, onAdd }: { site: Site; onAdd(rule: WatchRule): void }): VNode {
  const offered: { field?: string; test: Test }[] = [
    ...slotsOf(site.fields).flatMap((slot) =>
      slot.path in site.fields ? testsOf(slot).map((test) => ({ field: slot.path, test })) : [],
    ),
    ...(['added', 'removed', 'undercuts'] as const).map((test) => ({ test })),
  ];
  const [index, setIndex] = useState('0');
  const [given, setGiven] = useState('');
  const { field, test } = offered[Number(index)];
  const { takes } = TESTS[test];
  const values = { percent: Number(given), amount: Number(given), value: given.trim(), site: site.partOf ?? site.name };

  function add(event: Event): void {
    event.preventDefault();
    onAdd({ field, [test]: takes ? values[takes] : true });
    setGiven('');
  }
  const options = offered.map(({ field, test }, at): [string, string] => [
    String(at),
    [field, TESTS[test].words, test === 'undercuts' && 'this one'].filter(Boolean).join(' '),
  ]);
  return (
    <form class="row unbroken" onSubmit={add}>
      <Select label="What to watch for" options={options} value={index} onChoose={setIndex} />
      {field && (
        <input
          {...(takes !== 'value' && ({ type: 'number', step: 'any' } as object))}
          aria-label={`The ${takes}`}
          placeholder={takes}
          required
          value={given}
          onInput={(event) => setGiven(event.currentTarget.value)}
        />
      )}
      <Button icon={Plus} submit>
        Watch
      </Button>
    </form>
  );
}

/** The rules of the site's topic that send a digest through the alert channels. */
export function Watches({ site }: { site: Site }): VNode {
  const topics = useResource<Paged<Topic>>(TOPICS);
  const channels = useResource<Paged<{ name: string }>>(apiUrl(['channels']), { live: false }).data?.items;
  const { error, submit } = useSubmit();
  const ownOf = ({ items }: Paged<Topic>): Topic | undefined => items.find(({ name }) => name === site.topic);
  // From the rules as they are now, and not as this tab last saw them.
  const change = (edit: (rules: WatchRule[]) => WatchRule[]): Promise<void> =>
    submit(async () => {
      const { watch } = ownOf(await request('GET', TOPICS))!;
      await request('PATCH', apiUrl(['topics', site.topic]), { watch: edit(watch) });
      topics.reload();
    });
  const without = (rule: WatchRule) => (rules: WatchRule[]) =>
    rules.filter((each) => sentenceOf(each) !== sentenceOf(rule));

  return (
    <Loaded from={topics}>
      {(loaded) => {
        const { watch = [], source } = ownOf(loaded) ?? {};
        return (
          <div class="stack">
            <ul aria-label="Watches">
              {watch.map((rule) => (
                <li class="row between">
                  {sentenceOf(rule)}
                  {source === 'api' && (
                    <Button
                      kind="quiet"
                      icon={Trash2}
                      label={`Stop watching: ${sentenceOf(rule)}`}
                      onClick={() => change(without(rule))}
                    />
                  )}
                </li>
              ))}
            </ul>
            {source === 'api' ? (
              <NewWatch site={site} onAdd={(rule) => change((rules) => [...without(rule)(rules), rule])} />
            ) : (
              <p class="muted">The topic is set in the configuration file, and so are its watches.</p>
            )}
            {watch.length > 0 && channels?.length === 0 && (
              <Notice tone="warn">
                Nothing is sent until the configuration file has a channel, such as e-mail or Slack.
              </Notice>
            )}
            {error && <Notice tone="bad">{error.message}</Notice>}
          </div>
        );
      }}
    </Loaded>
  );
}
