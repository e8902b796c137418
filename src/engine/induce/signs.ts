import { LOCAL_LEVELS, localPath } from '../columns/lists.js';
import type { SignMatch } from '../match/match.js';
import { marksOf } from '../page/marks.js';
import { best, groupBy, share } from '../page/statistics.js';
import { availabilityIn } from '../values/offer.js';
import { valuesOfTest, type Condition } from '../wrapper/conditions.js';
import type { Territory } from '../wrapper/scopes.js';
import type { Rule, SignRules } from '../wrapper/wrapper.js';

/** A choice has no more states than this. */
const MAX_STATES = 4;

/** Signs with their families: `.brand-acme` is of one with `.brand-other`, and a text with the others of its element. */
type Signs = Map<string, string>;

/** Every small rule that some node of the record meets, by its JSON: a mark of an element, or a text in its element. */
function signsIn({ tree, element }: Territory): Signs {
  const signs: Signs = new Map();
  for (let node = element.from; node < element.to; node++) {
    const tag = tree.tag[node].name;
    const familyOf = ([{ value }, inner]: Condition[]): string =>
      tree.isText(node)
        ? `in ${inner?.value ?? localPath({ tree, node }, LOCAL_LEVELS)}`
        : tag + value.replace(/(?<=[-_=])[^-_=]*$/, '');
    const add = (...conditions: Condition[]): unknown =>
      signs.set(JSON.stringify({ tag, conditions }), familyOf(conditions));
    if (!tree.isText(node)) for (const value of marksOf(tree, node)) add({ test: 'is', up: 0, value });
    for (const value of tree.isText(node) ? valuesOfTest('opens', tree, node) : []) {
      const text: Condition = { test: 'opens', up: 0, value };
      add(text);
      for (const name of marksOf(tree, tree.parent[node]))
        if (name[0] === '.') add(text, { test: 'is', up: 1, value: name });
    }
  }
  return signs;
}

/** Signs such as a record's brand or category: nearly every record has one of their family, which has many. */
function traitsOfEach(records: Signs[]): Set<string> {
  const families = groupBy(new Map(records.flatMap((signs) => [...signs])), ([, family]) => family);
  const isOfEach = (family: string[]): boolean =>
    family.length > MAX_STATES && share(records, (signs) => family.some((sign) => signs.has(sign))) > 0.9;
  return new Set(
    [...families.values()]
      .map((family) => family.map(([sign]) => sign))
      .filter(isOfEach)
      .flat(),
  );
}

/** Learns a choice that the page does not spell out, from what the records of one value have and the others lack. */
export function induceSigns(sample: Territory[], { values }: SignMatch): SignRules | undefined {
  const records = sample.map(signsIn);
  const known = [...values].map(([record, value]) => ({ value, signs: records[record] }));
  const byValue = groupBy(known, ({ value }) => value);
  if (byValue.size < 2) return undefined;
  const traits = traitsOfEach(records);
  const found = [...byValue].flatMap(([value, same]) => {
    if (value === null) return [];
    const telling = [...same[0].signs.keys()].filter((sign) =>
      known.every((each) => each.signs.has(sign) === (each.value === value)),
    );
    const words = value.toLowerCase().match(/\p{L}{3,}/gu) ?? [];
    // What only the known records have, such as one example's SKU, is a sign only if it says what the value says.
    const merit = (sign: string): number => {
      const { conditions } = JSON.parse(sign) as Rule;
      const said = conditions.map((condition) => condition.value).join(' ');
      const recurs = records.filter((signs) => signs.has(sign)).length > same.length;
      const meaning = availabilityIn(said);
      return (
        2 * share(words, (word) => said.toLowerCase().includes(word)) +
        2 * Number(meaning !== undefined && (conditions.length > 1 || meaning === availabilityIn(value))) +
        Number(recurs && !traits.has(sign)) +
        (said[0] === '.' ? 0.5 : 0) -
        0.1 * (conditions.length - 1)
      );
    };
    const sign = best(telling, merit);
    return [{ value, sign, merit: sign ? merit(sign) : 0 }];
  });
  // One value needs no sign, so the least sure one goes without: an accident there would decide for the others.
  const surest = Math.max(...found.map(({ merit }) => merit));
  const weakest = byValue.has(null)
    ? undefined
    : best(found, ({ merit }) => (merit < Math.min(2, surest) ? -merit : -Infinity));
  const signed = found.filter((each) => each !== weakest).sort((one, other) => other.merit - one.merit);
  if (signed.some(({ merit }) => merit < 0.9)) return undefined;
  const signs = signed.map(({ value, sign }) => ({ rule: JSON.parse(sign as string) as Rule, value }));
  return { scope: 'inside', signs, ...(weakest && { otherwise: weakest.value }) };
}
