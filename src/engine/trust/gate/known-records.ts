import { findOccurrences } from '../../columns/occurrences.js';
import { amountOf } from '../../match/field-meanings.js';
import type { Assignment } from '../../match/ranker/assign.js';
import type { KnownRecord } from '../../match/known-records.js';
import type { Knowledge } from '../../match/knowledge.js';
import { best, groupBy } from '../../page/statistics.js';
import { sameValues } from '../../profile/known-records.js';
import { identityOf, recordsByValue } from '../../profile/lexicon.js';
import type { Wrapper } from '../../profile/wrapper.js';
import { textsOf, valueFields, type RecordText, type ValueField } from '../../values/fields.js';
import type { FoundRecord } from '../../wrapper/apply.js';
import { pricesOfRecord } from '../../wrapper/record-prices.js';
import { rangesOf } from '../../wrapper/scopes.js';
import { comparable, type Output } from '../../profile/compare.js';
import { finding, quoted, type Evidence } from '../proposal.js';

/* What the records harvested before a redesign say of the rules learned after it. */

interface Case {
  wrapper: Wrapper;
  knowledge: Knowledge;
  old?: Wrapper;
  known: KnownRecord[];
  assignment?: Assignment;
}

interface Pair {
  before: RecordText;
  now: Output;
}

/** A value that is `changed` says nothing of the rules. One that is `misread` is still in its record, and was not taken. */
type Outcome = 'same' | 'changed' | 'misread' | 'none';

export interface KnownEvidence {
  findings: Evidence[];
  /** The known records, as the rules find them. */
  records: FoundRecord[];
  /** The fields whose known values come back. */
  vouched: string[];
  /** Most of the records are known ones, and all of those come back. */
  isMost: boolean;
}

const MAX_ASTRAY = 0.08;
const MIN_SAME = 0.6;
const ENOUGH = 3;

const keepsAllElse = ({ fields }: Wrapper, name: string, before: RecordText, now: RecordText): boolean =>
  valueFields(fields).every(
    ([other, field]) => other === name || sameValues(field, textsOf(before, other), textsOf(now, other)),
  );

function outcomeOf({ wrapper, knowledge }: Case, name: string, field: ValueField, { before, now }: Pair): Outcome {
  const [expected, found] = [before, now.text].map((record) => comparable(wrapper, name, record));
  if (sameValues(field, found, expected)) return expected.length ? 'same' : 'none';
  // A record seldom gains an author, or an old price while its price stays.
  if (!expected.length)
    return field.type === 'text' || keepsAllElse(wrapper, name, before, now.text) ? 'misread' : 'changed';
  if (field.type === 'choice') return 'changed';
  const { territory } = now.found;
  const scope = wrapper.layouts[0].records.fields[name]?.scope ?? 'inside';
  const meaning = territory.element.from ? knowledge.meanings.get(name) : undefined;
  if (meaning === 'price' || meaning === 'oldPrice') {
    // In a sale the known price is the struck one, and after it the known old price is the price again.
    const prices = pricesOfRecord(territory, scope);
    const [own, other] = meaning === 'price' ? [prices.price, prices.oldPrice] : [prices.oldPrice, prices.price];
    const hasMoved = other?.price.amount === amountOf(expected[0]) && (own?.price.amount ?? 0) === amountOf(found[0]);
    if (hasMoved && prices.understood) return meaning === 'price' ? 'same' : 'none';
  }
  const isShown = (value: string): boolean =>
    rangesOf(territory, scope).some((range) => findOccurrences(territory.tree, range, field, value).length > 0);
  return expected.every(isShown) ? 'misread' : 'changed';
}

/** The record that the rules extract for each known one. Of namesakes, the one that is most like it counts. */
function counterparts({ wrapper, known }: Case, outputs: Output[]): (Output | undefined)[] {
  const nameOf = (record: RecordText): string => identityOf(record, [wrapper.layouts[0].records.lead]);
  const byName = groupBy(outputs, ({ text }) => nameOf(text));
  const fields = valueFields(wrapper.fields);
  return known.map(({ region, record }) =>
    best(
      byName.get(nameOf(record))?.filter(({ found }) => found.territory.tree === region.tree) ?? [],
      ({ text }) =>
        fields.filter(([name, field]) => sameValues(field, textsOf(text, name), textsOf(record, name))).length,
    ),
  );
}

/** Do the known records come back, with every value that the pages still show of them? */
export function knownEvidence(trial: Case, outputs: Output[]): KnownEvidence {
  const { wrapper, knowledge, old, known } = trial;
  if (!old || !known.length) return { findings: [], records: [], vouched: [], isMost: false };
  const { lead } = wrapper.layouts[0].records;
  const titleOf = (record: RecordText): string => quoted(textsOf(record, lead)[0] ?? '');
  const found = counterparts(trial, outputs);
  const pairs = known.flatMap(({ record }, index) => (found[index] ? [{ before: record, now: found[index] }] : []));
  const findings: Evidence[] = [];
  const [vouched, renewed]: string[][] = [[], []];
  for (const [name, field] of valueFields(wrapper.fields)) {
    if (wrapper.settings.ignore?.includes(name)) continue;
    const byOutcome = groupBy(pairs, (pair) => outcomeOf(trial, name, field, pair));
    const [same, changed, misread] = (['same', 'changed', 'misread'] as const).map((kind) => byOutcome.get(kind) ?? []);
    const compared = same.length + changed.length + misread.length;
    if (misread.length > MAX_ASTRAY * compared) {
      const message = `${misread.length} of ${compared} known records are read with another ${name} than they still show, such as ${titleOf(misread[0].before)}.`;
      findings.push(finding('known-values-misread', false, message, name));
    } else if (compared) (same.length >= MIN_SAME * compared ? vouched : renewed).push(name);
    // With most of them new, nothing but its looks says that a price or a state is the one that was harvested.
    // Nor can rules rest on known records alone for a field in which few of them are as they were.
    const needsPast = knowledge.meanings.has(name) || field.type === 'price' || field.type === 'choice';
    const isUnfounded = needsPast ? compared > ENOUGH && same.length < changed.length : !trial.assignment;
    if (isUnfounded && renewed.includes(name))
      findings.push(
        finding(
          'known-values-changed',
          false,
          `Only ${same.length} of ${compared} known records keep their ${name}.`,
          name,
        ),
      );
  }
  const lost = known.find((_, index) => !found[index]);
  const remarks = [renewed.length && `apart from ${renewed.join(' and ')}`, lost && `but not ${titleOf(lost.record)}`];
  const message = [
    `${pairs.length} of the ${known.length} known records on these pages come back`,
    ...remarks.filter(Boolean),
  ];
  const allBack = pairs.length >= (1 - MAX_ASTRAY) * known.length;
  const recognised = outputs.filter(({ text }) =>
    recordsByValue(old.lexicon, lead).has(identityOf(text, [lead])),
  ).length;
  const isMost =
    allBack && pairs.length >= ENOUGH && 2 * recognised >= Math.min(outputs.length, old.lexicon.records.length);
  findings.unshift(finding('known-records', allBack, `${message.join(', ')}.`));
  return { findings, records: pairs.map(({ now }) => now.found), vouched, isMost };
}
