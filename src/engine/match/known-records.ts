import type { Region } from '../columns/kinds.js';
import { findOccurrences, mayShow, type Occurrence } from '../columns/occurrences.js';
import { best, groupBy, quantile, share, spread } from '../page/statistics.js';
import { fold, textOf } from '../page/text.js';
import type { Tree } from '../page/tree.js';
import { identityOf } from '../profile/lexicon.js';
import type { Wrapper } from '../profile/wrapper.js';
import { textsOf, valueFields, type RecordText, type ValueField } from '../values/fields.js';
import { leavesOf, type Example } from './examples/example.js';

/** A harvested record on a page. As an example it has the values that the page still shows: a price may have changed. */
export interface KnownRecord extends Example {
  record: RecordText;
}

/** A place that shows a record's lead. */
interface Sighting {
  record: RecordText;
  region: Region;
  /** The lead is all of its text there, as "Dune" is not in "Dune Messiah". */
  isWhole: boolean;
  /** For each field shown nearby: how many levels above the lead an element holds both. */
  levels: Map<string, number>;
}

const MAX_SOUGHT_RECORDS = 40;
const MAX_PLACES = 6;
const MIN_LEAD_LENGTH = 4;
/** In a list, a record's values lie within so many nodes of each other, unless one is in a heading. */
const NEARBY = 400;
/** With fewer in a list, the known records may be a side box that happens to show them. */
const ENOUGH = 3;

const textAt = (tree: Tree, { first, last, attribute }: Occurrence): string =>
  attribute ? (tree.attribute(first, attribute) ?? '') : textOf(tree, { from: first, to: last + 1 });

function sightingOf({ fields, layouts }: Wrapper, record: RecordText, region: Region): Sighting | undefined {
  const { tree, range } = region;
  const { anchor, lead, fields: rules } = layouts[0].records;
  const [name] = textsOf(record, lead);
  const sightings = findOccurrences(tree, range, fields[lead] as ValueField, name)
    .slice(0, MAX_PLACES)
    .map((place): Sighting => {
      const levelOf = ({ first }: Occurrence): number =>
        tree.depth(place.first) - tree.depth(tree.commonAncestor(place.first, first));
      const near = { from: Math.max(0, place.first - NEARBY), to: Math.min(range.to, place.first + NEARBY) };
      const levels = Object.keys(fields).flatMap((other): [string, number][] => {
        const within = anchor && rules[other]?.scope !== 'heading' ? near : range;
        const each = leavesOf(record, other, fields[other]).map(({ field, value }) =>
          field.type === 'choice' ? 0 : Math.min(...findOccurrences(tree, within, field, value).map(levelOf)),
        );
        return each.length && each.every(Number.isFinite) ? [[other, Math.max(...each)]] : [];
      });
      return { record, region, isWhole: fold(textAt(tree, place)) === fold(name), levels: new Map(levels) };
    });
  return best(sightings, ({ levels, isWhole }) => levels.size + Number(isWhole) / 2);
}

/** Shops repeat their prices, so one that has changed is often found all the same, in a neighbour. */
function dropNeighbours({ fields }: Wrapper, sightings: Sighting[]): void {
  for (const [name] of valueFields(fields).filter(([, { type }]) => type === 'price' || type === 'number')) {
    const usual = quantile(
      sightings.flatMap(({ levels }) => levels.get(name) ?? []),
      0.6,
    );
    for (const { levels } of sightings) if ((levels.get(name) ?? 0) > usual) levels.delete(name);
  }
}

function asExample({ fields }: Wrapper, { record, region, levels }: Sighting): KnownRecord[] {
  const all = Object.keys(record).filter((name) => Object.hasOwn(fields, name)).length;
  if (levels.size < Math.min(2, all) || levels.size < all / 2) return [];
  const text = Object.fromEntries([...levels.keys()].map((name) => [name, record[name]]));
  return [{ region, record, text, partial: levels.size < all }];
}

/** The records of the lexicon that the pages show, if they are enough to go by. */
export function findKnownRecords(wrapper: Wrapper, regions: Region[]): KnownRecord[] {
  const { lead, anchor } = wrapper.layouts[0].records;
  if (!Object.hasOwn(wrapper.fields, lead)) return [];
  const named = wrapper.lexicon.records.filter((record) => textsOf(record, lead)[0]?.length >= MIN_LEAD_LENGTH);
  const all = regions.flatMap((region) => {
    const present = named.filter((record) => mayShow(region.tree, textsOf(record, lead)[0]));
    return spread(present, MAX_SOUGHT_RECORDS).flatMap((record) => sightingOf(wrapper, record, region) ?? []);
  });
  const sightings = share(all, ({ isWhole }) => isWhole) > 0.7 ? all.filter(({ isWhole }) => isWhole) : all;
  if (anchor) dropNeighbours(wrapper, sightings);
  const examples = sightings.flatMap((sighting) => asExample(wrapper, sighting));
  const rivals = groupBy(
    examples,
    ({ region, text }) => `${regions.indexOf(region)} ${anchor && identityOf(text, [lead])}`,
  );
  const known = [...rivals.values()].flatMap((same) => {
    const whole = same.filter(({ partial }) => !partial);
    if (anchor) return whole.length ? whole : same.slice(0, 1);
    // A page about one thing that shows two known records is about one of them, and nothing says which.
    return [whole, same].find(({ length }) => length === 1) ?? [];
  });
  return known.length >= (anchor ? ENOUGH : 1) ? known : [];
}
