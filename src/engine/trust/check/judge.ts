import { spread, uniqueBy } from '../../page/statistics.js';
import { columnOf, countOf } from '../../profile/totals.js';
import type { Wrapper } from '../../profile/wrapper.js';
import { textsOf } from '../../values/fields.js';
import { reasonFor, withSamples, type Reason, type Verdict } from '../verdict.js';
import { findBreaks, findSwaps, judgedColumns } from './regression.js';
import { findSuspicions, recordsMissed, unusualValues } from './suspicions.js';
import type { Tally } from './tally.js';

/** Before this many healthy runs, the profile does not know how much a field varies. */
const RUNS_TO_KNOW_DRIFT = 3;
const SAMPLES = 3;

function sampled(reasons: Reason[], { harvest, doubted = [], totals }: Tally): Reason[] {
  return reasons.map((reason) => {
    // It quotes the value that it is about.
    if (reason.code === 'values-differ') return reason;
    const isDoubted = countOf(columnOf(totals, reason.field ?? '').counts, 'doubted') > 0;
    const values = (isDoubted ? doubted : harvest.records).flatMap((record) =>
      textsOf(record, reason.field ?? '').slice(0, 1),
    );
    return withSamples(reason, spread([...new Set(values)], SAMPLES));
  });
}

function broken({ fields, key, layouts }: Wrapper, reasons: Reason[], tally: Tally): Verdict {
  const faults = reasons.filter(({ code }) => code !== 'template-changed');
  const names = [...new Set(faults.map(({ field }) => field?.split('.')[0]))];
  const optional = (name: string | undefined): name is string =>
    name !== undefined &&
    Object.hasOwn(fields, name) &&
    !key.includes(name) &&
    !layouts.some(({ records }) => records.lead === name) &&
    !('required' in fields[name] && fields[name].required);
  // Where two fields have traded places, the rules may have lost track of the others too.
  const isSwap = faults.some(({ code }) => code === 'fields-swapped');
  const stale = names.length > 0 && names.every(optional) && !isSwap ? { stale: names } : {};
  return { status: 'broken', reasons: sampled(reasons, tally), ...stale };
}

/** The verdict on a run that gave no records, or that missed a whole page's. */
function verdictOnPages({ pages, records, states, reasons }: Tally): Verdict | undefined {
  if (states.missed) {
    const [first] = reasons.missed ?? [];
    const more = states.missed > 1 ? ` The same holds for ${states.missed - 1} more of the ${pages} pages.` : '';
    return { status: 'broken', reasons: [{ ...first, message: first.message + more }] };
  }
  if (states.unavailable) return { status: 'unavailable', reasons: reasons.unavailable ?? [] };
  if (records) return undefined;
  return {
    status: 'empty',
    reasons: pages ? (reasons.empty ?? []) : [{ code: 'no-pages', message: 'There was no page to check.' }],
  };
}

function suspicionsOf(wrapper: Wrapper, { totals, suspects }: Tally): Reason[] {
  const overall = findSuspicions(wrapper, totals);
  return overall.length || countOf(suspects.counts, 'records') < SAMPLES ? overall : findSuspicions(wrapper, suspects);
}

/** The fields of which more than some share of the records is in doubt. */
function inDoubt({ totals, records }: Tally, least: number): Reason[] {
  return Object.entries(totals.columns).flatMap(([name, { counts }]) => {
    const doubted = countOf(counts, 'doubted');
    return doubted > least * records ? reasonFor('values-in-doubt', name, 0, doubted) : [];
  });
}

/** Whether the verdict must look at pages again, which is slow. */
export function needsSample(wrapper: Wrapper, tally: Tally): boolean {
  return !verdictOnPages(tally) && suspicionsOf(wrapper, tally).length > 0;
}

/** The verdict on a run. `secondOpinion` gives the faults that it finds behind some suspicions. */
export function verdictOn(wrapper: Wrapper, tally: Tally, secondOpinion: (suspicions: Reason[]) => Reason[]): Verdict {
  const onPages = verdictOnPages(tally);
  if (onPages) return onPages;
  const suspicions = suspicionsOf(wrapper, tally);
  const breaks = uniqueBy(
    [
      ...recordsMissed(wrapper.profile, tally.totals),
      ...findBreaks(wrapper, tally.totals),
      ...findSwaps(wrapper, tally.suspects),
      // After a redesign, new rules are a better answer to many doubts than a person's.
      ...(suspicions.some(({ code }) => code === 'template-changed') ? inDoubt(tally, 0.5) : []),
    ],
    ({ field }) => field,
  );
  const certain = breaks.length > 0 && !broken(wrapper, breaks, tally).stale;
  const opinion = suspicions.length && !certain ? secondOpinion(suspicions) : [];
  const judged = judgedColumns(wrapper, tally.totals);
  const faults = [
    ...breaks,
    ...opinion.filter(
      ({ field }) => !field || (judged.includes(field) && !breaks.some((reason) => reason.field === field)),
    ),
  ];
  if (faults.length)
    return broken(wrapper, [...faults, ...suspicions.filter(({ code }) => code === 'template-changed')], tally);
  const drift = wrapper.profile.runs.length >= RUNS_TO_KNOW_DRIFT ? unusualValues(wrapper, tally.totals) : [];
  if (drift.length) return { status: 'drifting', reasons: sampled(drift, tally) };
  const asides = countOf(tally.totals.counts, 'asides');
  const leftOut = asides ? [reasonFor('asides-left-out', undefined, 0, asides)] : [];
  return { status: 'healthy', reasons: [...sampled(inDoubt(tally, 0), tally), ...leftOut] };
}
