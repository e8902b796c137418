import { sum } from '../../page/statistics.js';
import { fillBand, mayAllLack, type Profile } from '../../profile/profile.js';
import {
  columnOf,
  countOf,
  fillOf,
  meanShape,
  ratio,
  shapeDistance,
  type Column,
  type Totals,
} from '../../profile/totals.js';
import type { Wrapper } from '../../profile/wrapper.js';
import { valueFields, type ValueField } from '../../values/fields.js';
import { reasonFor, type Reason } from '../verdict.js';
import { findSwaps, judgedColumns } from './regression.js';

/* Signs that prove no break, but call for deriving the wrapper afresh and comparing the two. */

/** Nineteen healthy sites in twenty keep more than `usual` of their markup from one page to another. */
const MIN_TEMPLATE_KEPT = { always: 0.8, faltering: 0.88, usual: 0.95 };
const SAME_TEMPLATE = 0.99;
/** A profile of a few records takes their own quirks for the template. */
const FEW_RECORDS = 3;
const UNUSUAL_DISTANCE = 2;

/** Of the markup that nearly all records had or now have, the share that the others have too. */
function templateKept(profile: Profile, run: Totals): number {
  const frequency = (totals: Totals, piece: string): number =>
    countOf(totals.template, piece) / Math.max(1, countOf(totals.counts, 'sampled'));
  const common = (totals: Totals): string[] =>
    Object.keys(totals.template).filter((piece) => frequency(totals, piece) >= 0.9);
  const [before, now] = [common(profile), common(run)];
  const kept = sum([
    before.filter((piece) => frequency(run, piece) > 0).length,
    now.filter((piece) => frequency(profile, piece) > 0).length,
  ]);
  return before.length ? kept / (before.length + now.length) : 1;
}

/** How much more of something the pages hold than as many usual pages do, beyond the way that pages vary. */
const excessOf = (profile: Profile, run: Totals, what: string): number =>
  countOf(run.counts, what) - 1.3 * ratio(profile, what, 'pages') * countOf(run.counts, 'pages');

/** About how many records the pages hold beyond those extracted and beyond what is usually left over. */
function recordsLeftOver(profile: Profile, run: Totals): number {
  const excess = (what: string): number => excessOf(profile, run, what);
  const pricesEach = ratio(profile, 'prices', 'records');
  return Math.max(0, excess('orphans'), pricesEach >= 0.5 ? excess('strays') / Math.max(1, pricesEach) : 0);
}

/** A break that needs no second opinion: the pages give fewer records than usual, and hold about as many more as are missing. */
export function recordsMissed(profile: Profile, run: Totals): Reason[] {
  const records = countOf(run.counts, 'records');
  const fewest = Math.min(
    ratio(profile, 'records', 'pages'),
    ...profile.runs.map(({ recordsPerPage }) => recordsPerPage),
  );
  const missing = fewest * countOf(run.counts, 'pages') - records;
  if (missing < Math.max(3, 0.4 * records)) return [];
  const priced = ratio(profile, 'prices', 'records') >= 0.5;
  const byText = priced
    ? 0
    : excessOf(profile, run, 'frameText') / Math.max(1, ratio(profile, 'recordText', 'records'));
  const leftOver = Math.max(recordsLeftOver(profile, run), Math.min(missing, byText));
  return leftOver >= 0.6 * missing
    ? [reasonFor('records-left-over', undefined, Math.round(records + leftOver), records)]
    : [];
}

function describe(column: Column): string {
  const [length, , digits] = meanShape(column);
  return `${Math.round(Math.expm1(length * Math.log1p(400)))} characters, ${Math.round(digits * 100)}% digits`;
}

export function unusualValues(wrapper: Wrapper, run: Totals): Reason[] {
  const { fields, profile } = wrapper;
  const judged = judgedColumns(wrapper, run);
  return valueFields(fields).flatMap(([name, { type }]) => {
    const [now, usual] = [columnOf(run, name), columnOf(profile, name)];
    if (!judged.includes(name)) return [];
    if (type === 'choice' || countOf(now.counts, 'sampled') < 1 || countOf(usual.counts, 'sampled') < 3) return [];
    return shapeDistance(meanShape(now), usual) > UNUSUAL_DISTANCE
      ? [reasonFor('values-unusual', name, describe(usual), describe(now))]
      : [];
  });
}

function suspicionsOfField({ fields, profile }: Wrapper, run: Totals, name: string): Reason[] {
  const [now, usual] = [columnOf(run, name), columnOf(profile, name)];
  const shares = (part: string, whole: string): [expected: number, found: number] => [
    ratio(usual, part, whole),
    ratio(now, part, whole),
  ];
  const [disputed, fractional, changed] = [
    shares('disputed', 'values'),
    shares('fractional', 'described'),
    shares('changed', 'known'),
  ];
  const lost = countOf(now.counts, 'missing') + countOf(now.counts, 'traded') > 0.05 * countOf(now.counts, 'known');
  const [fill, records] = [fillOf(run, name), countOf(run.counts, 'records')];
  const thinned = fill ? fill < fillBand(profile, name, records).low : !mayAllLack(profile, name, records);
  // A sale changes every price at once. Nothing so ordinary changes every date, count or link.
  const isPrice = (fields[name] as ValueField | undefined)?.type === 'price';
  return [
    disputed[1] > disputed[0] + 0.5 && reasonFor('rules-disagree', name, ...disputed),
    fractional[0] > 0.8 &&
      fractional[1] === 0 &&
      countOf(now.counts, 'described') >= 5 &&
      reasonFor('cents-lost', name, ...fractional),
    !isPrice &&
      changed[1] > changed[0] + 0.6 &&
      countOf(now.counts, 'changed') >= 3 &&
      reasonFor('known-values-changed', name, ...changed),
    (lost || thinned) && reasonFor('field-missing', name, fillOf(profile, name), fill),
  ].filter((reason) => reason !== false);
}

export function findSuspicions(wrapper: Wrapper, run: Totals): Reason[] {
  const { profile } = wrapper;
  const records = countOf(run.counts, 'records');
  if (!records || !countOf(profile.counts, 'records')) return [];
  const kept = templateKept(profile, run);
  // Where the markup is as it was and all rules agree, unusual values are the site's own.
  const isInDoubt = ({ field = '' }: Reason): boolean =>
    kept < SAME_TEMPLATE ||
    ratio(columnOf(run, field), 'disputed', 'values') > ratio(columnOf(profile, field), 'disputed', 'values') + 0.1;
  const reasons = unusualValues(wrapper, run).filter(isInDoubt);
  const ofFields = judgedColumns(wrapper, run).flatMap((name) => suspicionsOfField(wrapper, run, name));
  // Healthy pages can vary this much too, so it is taken for a redesign only if the rules falter as well.
  const varies = kept < MIN_TEMPLATE_KEPT.usual && countOf(profile.counts, 'sampled') > FEW_RECORDS;
  if (kept < MIN_TEMPLATE_KEPT.always || (varies && kept < MIN_TEMPLATE_KEPT.faltering && ofFields.length))
    reasons.unshift(reasonFor('template-changed', undefined, 1, kept));
  else if (varies) reasons.push(reasonFor('markup-varies', undefined, 1, kept));
  const leftOver = recordsLeftOver(profile, run);
  if (leftOver >= Math.max(2, 0.1 * records))
    reasons.push(reasonFor('records-left-over', undefined, Math.round(records + leftOver), records));
  return [...reasons, ...ofFields, ...findSwaps(wrapper, run)];
}
