import type { Classes } from '../page/semantic-classes.js';
import { skeletonOf } from '../page/text-shape.js';
import type { Place } from '../page/tree.js';
import type { ValueField } from '../values/fields.js';
import { compileSource, type Reading } from '../wrapper/reading.js';
import { learnCut, type Sample } from '../columns/learn-cut.js';
import { roughLikeness } from './likeness.js';
import { spansOf, type Span } from '../columns/occurrences.js';
import type { Spot } from '../match/examples/readings.js';
import { best, groupBy, mean, spread, uniqueBy } from '../page/statistics.js';

/** What an example says of one field: the area of its record, and for each value the spots that could be meant. */
export interface Given {
  area: number;
  values: { text: string; spots: Spot[] }[];
}

export interface ViewSample extends Sample, Place {
  area: number;
}

/** One consistent guess at how a field is shown: a reading, and the node that it reads in each example. */
export interface View {
  reading: Reading;
  samples: ViewSample[];
  /** The areas of the examples that it gets entirely right. */
  explains: Set<number>;
  cost: number;
}

const SEEDS_PER_EXAMPLE = 10;
const MAX_VIEWS = 6;
const MAX_SPOTS = 40;

const surroundingsOf = (text: string, { start, end }: Span): string =>
  `${skeletonOf(text.slice(Math.max(0, start - 2), start))}|${text.slice(end, end + 4)}`;

function mergedReading(spots: Spot[]): Reading {
  const [{ reading }] = spots;
  const drop = [...new Set(spots.flatMap((spot) => spot.reading.drop ?? []))];
  const through = [...new Set(spots.flatMap((spot) => spot.reading.through ?? []))];
  const struck = spots.some((spot) => spot.reading.struck);
  return {
    source: reading.source,
    ...(drop.length > 0 && { drop }),
    ...(through.length > 0 && { through }),
    ...(struck && { struck }),
  };
}

function viewFrom(seed: Spot, givens: Given[], field: ValueField): View {
  const merit = (spot: Spot): number =>
    spot.reading.source !== seed.reading.source
      ? -Infinity
      : 4 * roughLikeness(seed, spot) -
        0.5 * spot.cost -
        (seed.reading.drop || !spot.reading.drop ? 0 : 0.1) -
        (seed.reading.drop && spot.spans[0].end - spot.spans[0].start < spot.text.length ? 0.5 : 0);
  const picks = givens.flatMap(({ area, values }) => {
    const taken = new Map<number, number>();
    return values.flatMap(({ text, spots }) => {
      const free = spots.filter(
        ({ node, text: shown }) => !taken.has(node) || shown.length > (taken.get(node) ?? 0) + 1,
      );
      const spot = best(free.slice(0, MAX_SPOTS), merit);
      if (spot) taken.set(spot.node, (taken.get(spot.node) ?? 0) + text.length);
      return spot ? [{ area, text, spot }] : [];
    });
  });
  const reading = mergedReading([seed, ...picks.map(({ spot }) => spot)]);
  const read = compileSource(reading, field);
  const wanted = surroundingsOf(seed.text, seed.spans[0]);
  const samples = [...groupBy(picks, ({ area, spot }) => `${area} ${spot.node}`).values()].flatMap((atNode) => {
    const [
      {
        area,
        spot: { tree, node },
      },
    ] = atNode;
    const text = read(tree, node);
    let after = 0;
    const spans = atNode.flatMap((pick) => {
      const open = spansOf(tree, field, text, pick.text).filter(({ start }) => start >= after);
      const span = (!field.many && open.find((each) => surroundingsOf(text, each) === wanted)) || open[0];
      after = span?.end ?? after;
      return span ?? [];
    });
    return spans.length ? [{ tree, node, area, text, spans }] : [];
  });
  const unlike = mean(picks.map(({ spot }) => 1 - roughLikeness(seed, spot)));
  return {
    reading,
    samples,
    explains: explained(samples, givens),
    cost: mean(picks.map(({ spot }) => spot.cost)) + unlike,
  };
}

function explained(samples: ViewSample[], givens: Given[]): Set<number> {
  const found = groupBy(samples, ({ area }) => area);
  const counted = (area: number): number => found.get(area)?.flatMap(({ spans }) => spans).length ?? 0;
  return new Set(givens.filter(({ area, values }) => counted(area) === values.length).map(({ area }) => area));
}

/** Gives a view the cut that its samples need. `others` are texts from the same column of unlabelled records. */
export function withCut(view: View, givens: Given[], field: ValueField, others: string[], classes?: Classes): View {
  const { cut, right } = learnCut(field, view.samples, others, classes);
  const samples = right as ViewSample[];
  const patterns = (cut.left?.length ?? 0) + (cut.right?.length ?? 0);
  const reading = Object.keys(cut).length ? { ...view.reading, cut } : view.reading;
  return { reading, samples, explains: explained(samples, givens), cost: view.cost + 0.15 * Math.max(0, patterns - 2) };
}

/** The most promising views of a field, as yet without their cuts. */
export function proposeViews(givens: Given[], field: ValueField): View[] {
  const richest = best(givens, ({ values }) => values.length);
  const seeds = uniqueBy([...spread(givens, 3), ...(richest ? [richest] : [])], (given) => given).flatMap(
    ({ values }) => values[0].spots.slice(0, SEEDS_PER_EXAMPLE),
  );
  const views = seeds.map((seed) => viewFrom(seed, givens, field)).filter(({ samples }) => samples.length);
  views.sort((one, other) => other.explains.size - one.explains.size || one.cost - other.cost);
  const distinct = uniqueBy(views, ({ reading, samples }) =>
    JSON.stringify([reading, samples.map(({ node }) => node)]),
  );
  // An attribute may hold in full what the text cuts short in other records, so one such view always competes.
  const attribute = distinct.slice(MAX_VIEWS).find(({ reading }) => reading.source[0] === '@');
  return [...distinct.slice(0, MAX_VIEWS), ...(attribute ? [attribute] : [])];
}
