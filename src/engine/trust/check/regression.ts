import { best } from '../../page/statistics.js';
import { fillBand } from '../../profile/profile.js';
import {
  columnOf,
  commonest,
  countOf,
  fillOf,
  meanShape,
  ratio,
  shapeDistance,
  type Column,
  type Totals,
} from '../../profile/totals.js';
import type { Wrapper } from '../../profile/wrapper.js';
import { textsOf, valueFields, type ValueField } from '../../values/fields.js';
import { productPartsOf } from '../../values/product-topic.js';
import { lackedFields } from '../../wrapper/wrapper.js';
import { reasonFor, type Reason } from '../verdict.js';

/* The regression check: a run's output against the profile of output that was healthy. Each signal here is a break. */

interface Comparison {
  name: string;
  field: ValueField;
  now: Column;
  usual: Column;
  run: Totals;
  wrapper: Wrapper;
}

type Signal = (comparison: Comparison) => Reason | false;

/** Fewer values than this prove nothing. */
const ENOUGH = 3;
const WELL_KNOWN = 6;
const ODD_SHAPE = 1.5;
/** A value that is cut at the end of a word keeps at least this share of the length that a site allows. */
const CUT_AT_A_WORD = 0.8;
const has = ({ counts }: Column, what: string, least: number = ENOUGH): boolean => countOf(counts, what) >= least;

const invalidValues: Signal = ({ name, now, usual }) => {
  const [expected, found] = [ratio(usual, 'invalid', 'filled'), ratio(now, 'invalid', 'filled')];
  return (
    found > expected + 0.25 &&
    (has(now, 'invalid', 2) || found === 1) &&
    reasonFor('invalid-values', name, expected, found)
  );
};

const swapped: Signal = ({ name, now, usual, run, wrapper: { fields, profile } }) => {
  const isBorrowed = has(now, 'borrowed') && ratio(now, 'borrowed', 'described') > 0.5;
  const traded = has(now, 'swapped', 2) || isBorrowed || (has(now, 'traded', 2) && ratio(now, 'traded', 'known') > 0.3);
  if (!has(now, 'sampled') || !has(usual, 'sampled')) return false;
  if (!traded && shapeDistance(meanShape(now), usual) <= ODD_SHAPE) return false;
  const distanceTo = (other: string): number => shapeDistance(meanShape(now), columnOf(profile, other));
  const rivals = valueFields(fields)
    .map(([other]) => other)
    .filter((other) => other !== name && has(columnOf(profile, other), 'sampled'));
  const rival = best(rivals, (other) => -distanceTo(other));
  const fitsBetter = rival && distanceTo(name) > ODD_SHAPE && distanceTo(rival) < Math.min(1, distanceTo(name) / 2.5);
  // A few values say little of a field's shape. Then only two fields that have traded places count.
  const isMutual = (other: string): boolean => {
    const shape = meanShape(columnOf(run, other));
    return shapeDistance(shape, usual) < shapeDistance(shape, columnOf(profile, other));
  };
  const byShape = fitsBetter && (has(usual, 'sampled', WELL_KNOWN) || isMutual(rival));
  return Boolean(rival && (traded || byShape)) && reasonFor('fields-swapped', name, name, rival as string);
};

const turnedConstant: Signal = ({ name, field, now, usual, run }) => {
  const [expected, found] = [ratio(usual, 'distinct', 'values'), ratio(now, 'distinct', 'values')];
  const oneAPage = countOf(now.counts, 'distinct') <= countOf(run.counts, 'pages');
  // A page of one author's books, or of goods at one price, is no break.
  const least = countOf(run.counts, 'pages') < 2 ? 0.8 : 0.5;
  const varied = field.type !== 'date' && field.type !== 'choice' && !field.many && expected > least;
  return (
    varied &&
    oneAPage &&
    has(now, 'values', 1) &&
    found <= 0.25 &&
    has(usual, 'values', 4) &&
    reasonFor('field-constant', name, expected, found)
  );
};

const cutShort: Signal = ({ name, field, now, usual, wrapper: { lexicon } }) => {
  const [expected, found] = [ratio(usual, 'cutShort', 'values'), ratio(now, 'cutShort', 'values')];
  if (has(now, 'shortened', 2) && ratio(now, 'shortened', 'known') > (field.type === 'price' ? 0.5 : 0.1)) {
    return reasonFor('values-cut-short', name, 0, ratio(now, 'shortened', 'known'));
  }
  if (expected > 0 || !has(usual, 'values', WELL_KNOWN) || !has(now, 'cutShort') || found <= 0.25) return false;
  // A site that has always cut its long values may have shown only short ones so far.
  const longest = Math.max(...lexicon.records.flatMap((record) => textsOf(record, name).map(({ length }) => length)));
  return (
    ratio(now, 'cutLength', 'cutShort') < CUT_AT_A_WORD * longest &&
    reasonFor('values-cut-short', name, expected, found)
  );
};

const otherCurrency: Signal = ({ name, now, usual }) => {
  const [[expected] = [], [found] = []] = [usual, now].map(({ currencies }) => commonest(currencies, 1)[0]);
  return (
    Boolean(expected && found) &&
    !countOf(usual.currencies, found as string) &&
    reasonFor('currency-changed', name, expected as string, found as string)
  );
};

/** A price whose cents are set apart by new markup is read as a hundred times as much. */
const rescaled: Signal = ({ name, field, now, usual }) => {
  if (field.type !== 'price') return false;
  const [expected, found] = [usual, now].map((column) => Math.expm1(ratio(column, 'magnitude', 'described')));
  const ofKnown = has(now, 'rescaled', 2) && ratio(now, 'rescaled', 'known') > 0.3;
  const lostCents =
    has(now, 'described') && !has(now, 'fractional', 1) && ratio(usual, 'fractional', 'described') > 0.5;
  return (ofKnown || (lostCents && found > 20 * expected)) && reasonFor('values-rescaled', name, expected, found);
};

/** Most prices are in doubt beside a lower one, which new rules for the field may settle sooner than a person. */
const listPrice: Signal = ({ name, now, wrapper: { fields } }) => {
  if (name === productPartsOf(fields).oldPrice) return false;
  const found = ratio(now, 'undercut', 'filled');
  return found >= 0.8 && has(now, 'undercut') && reasonFor('lower-price-shown', name, 0, found);
};

const knownValuesChanged: Signal = ({ name, field, now }) => {
  const found = ratio(now, 'changed', 'known');
  return (
    field.type === 'text' && has(now, 'changed') && found > 0.6 && reasonFor('known-values-changed', name, 0, found)
  );
};

const SIGNALS = [
  swapped,
  invalidValues,
  turnedConstant,
  cutShort,
  otherCurrency,
  rescaled,
  listPrice,
  knownValuesChanged,
];

function missing(wrapper: Wrapper, run: Totals, name: string): Reason | false {
  const records = countOf(run.counts, 'records');
  const [expected, found] = [fillOf(wrapper.profile, name), fillOf(run, name)];
  const field = wrapper.fields[name];
  if (field && 'required' in field && field.required && found < 0.9)
    return reasonFor('required-missing', name, 1, found);
  const now = columnOf(run, name);
  // An old price goes when its sale ends. Its witnesses tell of one that is still shown.
  if (
    name === productPartsOf(wrapper.fields).oldPrice &&
    !has(now, 'doubted') &&
    columnOf(wrapper.profile, name).shapes
  )
    return false;
  const vanished = found === 0 && expected * records >= ENOUGH && expected > 0.5;
  const lostByKnown = has(now, 'missing', 2) && ratio(now, 'missing', 'known') > 0.4;
  const thinned = found < fillBand(wrapper.profile, name, records).low && found < 0.6 * expected;
  return (vanished || lostByKnown || thinned) && reasonFor('field-missing', name, expected, found);
}

/** All columns but those of the fields that are set to be ignored, unless every record needs them. */
export function judgedColumns({ settings: { ignore = [] }, key, fields }: Wrapper, run: Totals): string[] {
  const ignored = ignore.filter((name) => !key.includes(name) && !(fields[name] as ValueField | undefined)?.required);
  return Object.keys(run.columns).filter((name) => !ignored.includes(name.split('.')[0]));
}

/** The fields that have traded places in both directions, which on a single page is no chance. */
export function findSwaps(wrapper: Wrapper, run: Totals): Reason[] {
  const swaps = valueFields(wrapper.fields).flatMap(([name, field]) => {
    const [now, usual] = [columnOf(run, name), columnOf(wrapper.profile, name)];
    return (has(now, 'sampled', WELL_KNOWN) && swapped({ name, field, now, usual, run, wrapper })) || [];
  });
  return swaps.filter(({ field, found }) => swaps.some((other) => other.field === found && other.found === field));
}

/** The first break that each field shows. */
export function findBreaks(wrapper: Wrapper, run: Totals): Reason[] {
  const lacked = lackedFields(wrapper);
  return judgedColumns(wrapper, run)
    .filter((name) => !lacked.includes(name))
    .flatMap((name) => {
      const field = wrapper.fields[name];
      const [now, usual] = [columnOf(run, name), columnOf(wrapper.profile, name)];
      const found =
        field && 'type' in field ? SIGNALS.map((signal) => signal({ name, field, now, usual, run, wrapper })) : [];
      return [...found, missing(wrapper, run, name)].find(Boolean) || [];
    });
}
