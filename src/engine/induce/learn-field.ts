import { isUnder } from '../page/cues.js';
import type { Classes } from '../page/semantic-classes.js';
import { isCutShort } from '../page/text-shape.js';
import type { Place, Range } from '../page/tree.js';
import { textsOf, type Field, type ValueField } from '../values/fields.js';
import { inferFormat } from '../values/format.js';
import { rangesOf, SCOPES, type Scope, type Territory } from '../wrapper/scopes.js';
import type { ValueRules, Way } from '../wrapper/wrapper.js';
import { leavesOf, occurrencesOf, type Example } from '../match/examples/example.js';
import { induceVoters } from './induce.js';
import { kindOf, labelAreas, type Label, type Labelling, type LabelTask } from './label.js';
import { Pool, type Area } from './pool.js';
import { spotsAt } from '../match/examples/readings.js';
import { best, mean, share, sum } from '../page/statistics.js';
import { proposeViews, type Given } from './views.js';

/** The records to learn from, and which of them the examples are. */
export interface Ground {
  territories: Territory[];
  examples: Map<number, Example>;
  /** Each region is one record. */
  single: boolean;
  classes?: Classes;
  pools: Map<string, Pool>;
}

/** A field's values in every record of a ground, before rules are induced from them. */
export interface LabelledField {
  scope: Scope;
  /** In order of use: each labels the records that those before it left. */
  labellings: Labelling[];
  /** Another reading that fits every example as well, and its value where it differs. */
  doubt?: { area: number; value: string; other: string };
}

const MAX_WAYS = 3;
const MAX_OCCURRENCES = 25;
const MIN_FALLBACK_CONFIDENCE = 0.5;
const MIN_FALLBACK_CONTENT = 0.4;
const VOTERS = { list: 3, single: 7 };

const searchRanges = (territory: Territory, scope: Scope): Range[] =>
  scope === 'heading' ? [{ from: territory.region.from, to: territory.anchor }] : rangesOf(territory, scope);

/** The narrowest scope in which the most examples show the field. */
export function chooseScope({ territories, examples, single }: Ground, name: string, field: Field): Scope {
  const shown = (scope: Scope): number =>
    [...examples].filter(([area, example]) =>
      leavesOf(example.text, name, field)
        .slice(0, 1)
        .some((leaf) =>
          searchRanges(territories[area], scope).some(
            (range) => occurrencesOf(example, name, leaf.field, leaf.value, range).length,
          ),
        ),
    ).length;
  const all = [...examples.values()].filter(({ text }) => leavesOf(text, name, field).length).length;
  if (single || shown('inside') === all) return 'inside';
  return best(SCOPES, (scope) => shown(scope) - (scope === 'heading' || scope === 'json' ? 0.2 * all : 0)) as Scope;
}

function givensOf({ territories, examples }: Ground, name: string, field: ValueField, scope: Scope): Given[] {
  const givens = [...examples].flatMap(([area, example]) => {
    const territory = territories[area];
    const values = textsOf(example.text, name).map((text) => {
      const spots = searchRanges(territory, scope).flatMap((range) => {
        const occurrences = occurrencesOf(example, name, field, text, range);
        const near = scope === 'heading' ? occurrences.slice(-3) : occurrences.slice(0, MAX_OCCURRENCES);
        return near.flatMap((occurrence) => spotsAt(territory.tree, occurrence, range, field, text));
      });
      // Of several links to one address, the one around the lead is the one that every record has.
      const { tree, anchor } = territory;
      if (field.type === 'url')
        for (const spot of spots) if (tree.holds(spot.node, anchor) || tree.holds(anchor, spot.node)) spot.cost -= 0.4;
      return { text, spots: spots.sort((one, other) => one.cost - other.cost) };
    });
    return values.length && values.every(({ spots }) => spots.length) ? [{ area, values }] : [];
  });
  if (scope !== 'heading') return givens;
  // A heading belongs to the first record under it.
  const moved = givens.flatMap(({ area, values: [{ text, spots }] }) => {
    const { tree } = territories[area];
    const areaOf = (node: number): number =>
      territories.findIndex((each) => each.tree === tree && each.free.from <= node && node < each.anchor);
    const first = Math.max(...spots.map(({ node }) => areaOf(node)));
    return first < 0
      ? []
      : [{ area: first, values: [{ text, spots: spots.filter(({ node }) => areaOf(node) === first) }] }];
  });
  return [...new Map(moved.map((given) => [given.area, given])).values()];
}

function poolFor(ground: Ground, scope: Scope, tags: string[]): Pool {
  const key = `${scope} ${[...new Set(tags)].sort().join()}`;
  if (!ground.pools.has(key)) {
    const areas = ground.territories.map((territory): Area => {
      const { tree, element } = territory;
      const top =
        scope === 'inside' ? element.from : scope === 'after' || scope === 'before' ? tree.parent[element.from] : 0;
      return { tree, ranges: rangesOf(territory, scope), top };
    });
    ground.pools.set(key, new Pool(areas, tags, ground.classes));
  }
  return ground.pools.get(key) as Pool;
}

const textsIn = (labels: Label[] = []): string[] => labels.flatMap(({ texts }) => texts);

function meritOf({ view, byArea }: Labelling, givens: Given[], areas: number): number {
  const confidences = [...byArea.values()].map((labels) => mean(labels.map(({ confidence }) => confidence)));
  const cutShort = share([...byArea.values()], (labels) => isCutShort(labels[0].texts[0] ?? ''));
  return (
    (4 * view.explains.size) / givens.length +
    sum(confidences) / areas -
    0.6 * view.cost -
    (cutShort ? 0.5 + cutShort : 0)
  );
}

function doubtAbout(first: Labelling, others: Labelling[]): LabelledField['doubt'] {
  for (const other of others.filter(
    ({ view }) => view.explains.size >= first.view.explains.size && view.cost < first.view.cost + 0.3,
  )) {
    for (const [area, labels] of first.byArea) {
      const [value, rival] = [textsIn(labels).join(', '), textsIn(other.byArea.get(area)).join(', ')];
      if (rival && !value.includes(rival) && !rival.includes(value)) return { area, value, other: rival };
    }
  }
  return undefined;
}

/** Finds a field in every record, from where the examples show it. */
export function labelField(ground: Ground, name: string, field: ValueField): LabelledField | undefined {
  const found = labelInScope(ground, name, field, chooseScope(ground, name, field));
  const fill = (found?.labellings[0].byArea.size ?? 0) / ground.territories.length;
  // What stands before only some records, in a heading's markup, is shared by those that follow.
  const isHeading = ({ tree, node }: Place): boolean =>
    field.type === 'date' || isUnder(tree, node, (_, element) => tree.tag[element].group === 'HTML_HEADING');
  if (found?.scope === 'before' && fill < 0.8 && found.labellings[0].view.samples.every(isHeading))
    return labelInScope(ground, name, field, 'heading');
  const unheaded = found?.scope === 'heading' ? headingsOfNothing(ground, name, found.labellings[0]) : [];
  return unheaded.length ? labelInScope(ground, name, field, 'heading', unheaded) : found;
}

/** The areas of the headings that were taken for the field, although an example under them lacks it. */
function headingsOfNothing({ examples }: Ground, name: string, { byArea }: Labelling): number[] {
  return [...examples]
    .filter(([, { partial, text }]) => !partial && !textsOf(text, name).length)
    .map(([area]) => Math.max(-1, ...[...byArea.keys()].filter((heading) => heading <= area)))
    .filter((heading) => (byArea.get(heading)?.[0].confidence ?? 1) < 1);
}

/** A value that is cut out of a longer text may be there by chance, as a brand is in a title. */
const isCutOut = ({ view: { reading } }: Labelling): boolean =>
  Boolean(reading.cut?.right ?? (reading.cut?.nth === undefined && reading.cut?.left));

function labelInScope(
  ground: Ground,
  name: string,
  field: ValueField,
  scope: Scope,
  unheaded: number[] = [],
): LabelledField | undefined {
  const givens = givensOf(ground, name, field, scope);
  const lacks = (example: Example): boolean =>
    scope !== 'heading' && !example.partial && !textsOf(example.text, name).length;
  const lacking = new Set(
    [...ground.examples]
      .filter(([, example]) => lacks(example))
      .map(([area]) => area)
      .concat(unheaded),
  );
  const task: LabelTask = {
    field,
    givens,
    lacking,
    inList: !ground.single && scope !== 'heading',
    classes: ground.classes,
  };
  const label = (from: Given[]): Labelling[] =>
    proposeViews(from, field)
      .map((view) =>
        labelAreas(
          view,
          poolFor(
            ground,
            scope,
            view.samples.map(({ tree, node }) => tree.tag[node].name),
          ),
          task,
        ),
      )
      .filter(({ view }) => view.samples.length)
      .map((labelling) => ({ labelling, merit: meritOf(labelling, givens, ground.territories.length) }))
      .sort((one, other) => other.merit - one.merit)
      .map(({ labelling }) => labelling);
  const [first, ...others] = label(givens);
  if (!first) return undefined;

  const labellings = [first];
  const isOpen = (area: number): boolean => !labellings.some(({ byArea }) => byArea.has(area));
  while (labellings.length < MAX_WAYS) {
    const unexplained = givens.filter(({ area }) => isOpen(area));
    const sure = ([area, labels]: [number, Label[]]): boolean =>
      isOpen(area) && labels[0].confidence >= MIN_FALLBACK_CONFIDENCE && labels[0].content >= MIN_FALLBACK_CONTENT;
    const fallbacks = (
      unexplained.length
        ? label(unexplained)
        : scope === 'heading'
          ? []
          : others.filter((other) => !isCutOut(other) || isCutOut(first))
    ).map((labelling) => ({
      ...labelling,
      byArea: new Map([...labelling.byArea].filter(sure)),
    }));
    const next = fallbacks.find(({ byArea }) => byArea.size);
    if (!next) break;
    labellings.push(next);
  }
  return { scope, labellings, doubt: doubtAbout(first, others) };
}

function induceWay(
  { view, pool, likeness, byArea, read, takesFirst }: Labelling,
  settled: Set<number>,
  many: boolean,
  voters: number,
): Way {
  const labelled = new Set([...byArea.values()].flat().map(({ member }) => member));
  const isWrong = (area: number, index: number): boolean => {
    if (labelled.has(index) || settled.has(area)) return false;
    if (likeness[index] < 0.25) return true;
    const [label] = byArea.get(area) ?? [];
    // Of equal matches the first counts, so a later one of the same kind does no harm either.
    if (
      !many &&
      label &&
      takesFirst &&
      index > label.member &&
      kindOf(pool.members[index]) === kindOf(pool.members[label.member])
    )
      return false;
    // A look-alike that gives no value, or the same one, does no harm.
    return read(index).length ? many || read(index)[0] !== byArea.get(area)?.[0].texts[0] : likeness[index] < 0.6;
  };
  const instances = {
    pool,
    positive: pool.where((_, index) => labelled.has(index)),
    negative: pool.where(({ area }, index) => isWrong(area, index)),
  };
  return { voters: induceVoters(instances, voters), reading: view.reading };
}

export function induceField(ground: Ground, field: ValueField, { scope, labellings }: LabelledField): ValueRules {
  const settled = new Set<number>();
  const ways = labellings.map((labelling) => {
    const way = induceWay(labelling, settled, Boolean(field.many), ground.single ? VOTERS.single : VOTERS.list);
    for (const area of labelling.byArea.keys()) settled.add(area);
    return way;
  });
  const column = labellings.flatMap(({ byArea }) => textsIn([...byArea.values()].flat()));
  const optional = settled.size < ground.territories.length;
  return {
    scope,
    ...(optional && { optional }),
    ways: ways.filter(({ voters }) => voters.length),
    format: inferFormat(field.type, column),
  };
}
