import { marksOf } from '../page/marks.js';
import { valuesOfTest, type Condition } from '../wrapper/conditions.js';
import { rangesOf, type Territory } from '../wrapper/scopes.js';
import type { Rule, SignRules } from '../wrapper/wrapper.js';
import { textsOf } from '../values/fields.js';
import type { Ground } from './learn-field.js';
import { best, groupBy, share } from '../page/statistics.js';

const STATE_WORDS = /stock|avail|sold|disabled|cart|basket|buy|status|state|sale|new|used|rating|star/i;

/** Every rule of one condition that some node of the record meets, by its JSON. */
function signsIn(territory: Territory): Set<string> {
  const { tree } = territory;
  const signs = new Set<string>();
  const [{ from, to }] = rangesOf(territory, 'inside');
  for (let node = from; node < to; node++) {
    const conditions: Condition[] = tree.isText(node)
      ? valuesOfTest('opens', tree, node).map((value) => ({ test: 'opens', up: 0, value }))
      : marksOf(tree, node).map((value) => ({ test: 'is', up: 0, value }));
    for (const condition of conditions)
      signs.add(JSON.stringify({ tag: tree.tag[node].name, conditions: [condition] }));
  }
  return signs;
}

/** Learns a choice that the page does not spell out, from what the examples of one value have and the others lack. */
export function learnSigns({ territories, examples }: Ground, name: string): SignRules | undefined {
  const records = territories.map(signsIn);
  const known = [...examples].flatMap(([area, { text }]) =>
    textsOf(text, name).map((value) => ({ value, signs: records[area] })),
  );
  const byValue = groupBy(known, ({ value }) => value);
  if (byValue.size < 2) return undefined;
  const found = [...byValue].map(([value, same]) => {
    const telling = [...same[0].signs].filter((sign) =>
      known.every((example) => example.signs.has(sign) === (example.value === value)),
    );
    const words = value.toLowerCase().match(/\p{L}{3,}/gu) ?? [];
    const merit = (sign: string): number => {
      const { value: mark } = (JSON.parse(sign) as Rule).conditions[0];
      const recurs = records.filter((signs) => signs.has(sign)).length > same.length;
      return (
        share(words, (word) => mark.toLowerCase().includes(word)) +
        Number(STATE_WORDS.test(mark)) +
        Number(recurs) +
        (mark[0] === '.' ? 0.5 : 0)
      );
    };
    const sign = best(telling, merit);
    return { value, sign: sign && merit(sign) >= 1 ? sign : undefined };
  });
  const unsigned = found.filter(({ sign }) => !sign);
  if (unsigned.length > 1) return undefined;
  const signs = found.flatMap(({ value, sign }) => (sign ? [{ rule: JSON.parse(sign) as Rule, value }] : []));
  return { scope: 'inside', signs, ...(unsigned.length > 0 && { otherwise: unsigned[0].value }) };
}
