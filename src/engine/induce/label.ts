import { hides } from '../page/cues.js';
import { markTest, signatureOf } from '../page/marks.js';
import type { Classes } from '../page/semantic-classes.js';
import { nodeText } from '../page/text.js';
import { nearestShape, shapeOf, skeletonOf } from '../page/text-shape.js';
import type { Place } from '../page/tree.js';
import type { ValueField } from '../values/fields.js';
import { parseValue } from '../values/parse-value.js';
import { compileReading, compileSource, type Reading } from '../wrapper/reading.js';
import { outermost } from '../wrapper/voting.js';
import { distinctness, likenessToNearest, traitsOf } from './likeness.js';
import type { Pool } from './pool.js';
import { dropMarkOf } from '../match/examples/readings.js';
import { best, groupBy, spread } from '../page/statistics.js';
import { withCut, type Given, type View } from './views.js';

/** A node that an example names, or that stands in its record as the examples' nodes do in theirs. */
export interface Label {
  member: number;
  texts: string[];
  confidence: number;
  /** How much its text looks like the examples'. */
  content: number;
}

export interface Labelling {
  view: View;
  pool: Pool;
  likeness: Float64Array;
  byArea: Map<number, Label[]>;
  takesFirst: boolean;
  /** The values that the view reads at a member. */
  read(member: number): string[];
}

export interface LabelTask {
  field: ValueField;
  givens: Given[];
  /** Areas of examples that do not have the field. */
  lacking: Set<number>;
  inList: boolean;
  classes?: Classes;
}

const MAX_MODELS = 5;
const MAX_READ_NODES = 150;
const MIN_LIKENESS = 0.25;
const MIN_LIKENESS_OF_MISFIT = 0.7;
const MIN_CONFIDENCE = 0.4;
const CANDIDATES_PER_AREA = 4;

export const kindOf = ({ tree, node }: Place): string =>
  [0, 1, 2].map((up) => signatureOf(tree, Math.max(0, tree.ancestor(node, up)))).join('<');

export function fitsField(field: ValueField, text: string): boolean {
  const parsed = field.type === 'choice' ? { value: text } : parseValue(field, text, {});
  return 'value' in parsed || Boolean(parsed.ambiguous);
}

/** Marks of the parts of some values that are no part of any: text for screen readers, or a badge that several records wear. */
function badgesIn(hosts: Place[], view: View): string[] {
  const parts = hosts.flatMap(({ tree, node }) =>
    tree.children(node).flatMap((child) => {
      const text = tree.isText(child) ? '' : nodeText(tree, child);
      const whole = nodeText(tree, node);
      if (!text || text === whole) return [];
      const atEdge = whole.startsWith(text) || whole.endsWith(text);
      return [{ mark: dropMarkOf(tree, child), text, atEdge, hidden: hides(tree, child) }];
    }),
  );
  const inExample = (mark: string): boolean =>
    view.samples.some(({ tree, node }) =>
      tree.children(node).some((child) => markTest(mark)(tree, child) && nodeText(tree, child)),
    );
  return [...groupBy(parts, ({ mark }) => mark)]
    .filter(([mark, same]) => {
      const constant = same.length > 1 && new Set(same.map(({ text }) => text)).size <= Math.ceil(same.length / 3);
      const named = /badge|label|tag|flag|new|sponsor|promo/i.test(mark);
      return (
        mark[0] === '.' &&
        same.every(({ atEdge, hidden }) => hidden || (atEdge && (constant || named))) &&
        !inExample(mark)
      );
    })
    .map(([mark]) => mark);
}

/** Adds what holds on most sites, unless an example says otherwise: badges are no part of a text, and a sale price wins. */
function withDefaults(reading: Reading, { samples }: View, field: ValueField): Reading {
  const isPrice = field.type === 'price' && !field.many && !reading.struck;
  if (reading.source[0] === '@' || !(isPrice || field.type === 'text')) return reading;
  const careful: Reading = isPrice ? { ...reading, sale: true, range: true } : { ...reading, noBadges: true };
  const [plain, wary] = [reading, careful].map((each) => compileSource(each, field));
  return samples.every(({ tree, node }) => plain(tree, node) === wary(tree, node)) ? careful : reading;
}

/** Carries a view from the examples over to the records that nobody labelled. */
export function labelAreas(
  proposed: View,
  pool: Pool,
  { field, givens, lacking, inList, classes }: LabelTask,
): Labelling {
  const exampleMembers = proposed.samples.map((sample) => pool.indexOf(sample) as number);
  const models = spread(exampleMembers, MAX_MODELS);
  const traits = models.map((model) => traitsOf(pool, model, spread(exampleMembers, 3 * MAX_MODELS)));
  const likeness = likenessToNearest(pool, traits);
  const likely = pool.members.filter(
    ({ tree, node, index }) => likeness[index] >= MIN_LIKENESS && tree.end[node] - node <= MAX_READ_NODES,
  );
  const byArea = groupBy(likely, ({ area }) => area);
  const hosts = [...byArea.values()].map((members) => best(members, ({ index }) => likeness[index]) as Place);

  const badges = field.type === 'text' && proposed.reading.source === 'text' ? badgesIn(hosts, proposed) : [];
  const reading = withDefaults(
    badges.length ? { ...proposed.reading, drop: [...(proposed.reading.drop ?? []), ...badges] } : proposed.reading,
    proposed,
    field,
  );
  const source = compileSource(reading, field);
  const others = spread(hosts, 30).map(({ tree, node }) => source(tree, node));
  const view = withCut({ ...proposed, reading }, givens, field, others, classes);
  const reader = compileReading(view.reading, field, classes);
  const texts = new Map<number, string[]>();
  const read = (member: number): string[] => {
    const { tree, node } = pool.members[member];
    if (!texts.has(member)) texts.set(member, tree.end[node] - node > MAX_READ_NODES ? [''] : reader(tree, node));
    return texts.get(member) as string[];
  };

  const labels = new Map<number, Label[]>();
  for (const [area, samples] of groupBy(view.samples, (sample) => sample.area)) {
    const members = samples.map((sample) => pool.indexOf(sample) as number).sort((one, other) => one - other);
    labels.set(
      area,
      members.map((member) => ({ member, texts: read(member), confidence: 1, content: 1 })),
    );
  }
  const known = [...labels.values()].flat();
  const shapes = spread(
    known.flatMap((label) => label.texts),
    20,
  ).map(shapeOf);
  const isRival = ({ area, index }: { area: number; index: number }): boolean =>
    (lacking.has(area) || view.explains.has(area)) &&
    read(index).length > 0 &&
    !labels.get(area)?.some(({ member, texts }) => member === index || texts[0] === read(index)[0]);
  const distinct = distinctness(
    pool,
    traits,
    likely.filter(isRival).map(({ index }) => index),
    likeness,
  );
  const foreign = new Set(
    likely
      .filter((member) => lacking.has(member.area) && isRival(member))
      .map(({ index }) => skeletonOf(read(index)[0])),
  );
  if (inList) foreign.clear();
  for (const label of known) foreign.delete(skeletonOf(label.texts[0] ?? ''));
  // A bare cell is known by what it wraps.
  const contentOf = (member: number): string | undefined => {
    const { tree, node } = pool.members[member];
    const children = tree.children(node);
    return children.length && !children.some((child) => tree.isText(child))
      ? children.map((child) => signatureOf(tree, child)).join()
      : undefined;
  };
  const ownContents = new Set(known.map(({ member }) => contentOf(member)));
  const otherContents = new Set(
    pool.members.filter(({ area }) => view.explains.has(area)).map(({ index }) => contentOf(index)),
  );
  const wrapsAnother = (member: number): boolean =>
    !ownContents.has(undefined) &&
    contentOf(member) !== undefined &&
    !ownContents.has(contentOf(member)) &&
    otherContents.has(contentOf(member));
  // Words that the examples' records show beside the field, such as "Free returns", are not the field elsewhere either.
  const textAt = ({ tree, node }: Place): string => nodeText(tree, node);
  const beside = inList && view.explains.size > 1 ? pool.members.filter(({ area }) => view.explains.has(area)) : [];
  const isBoilerplate = (text: string): boolean =>
    !known.some(({ texts }) => texts.includes(text)) &&
    new Set(beside.filter((member) => textAt(member) === text).map(({ area }) => area)).size === view.explains.size;
  const kindAt = (member: number): string => kindOf(pool.members[member]);
  const hasValue = (member: number): boolean => read(member).some((text) => fitsField(field, text));
  // Examples that all take the first of several like values mean the first, whatever else they happen to share.
  const takesFirst =
    !field.many &&
    inList &&
    known.every(
      ({ member }) =>
        kindAt(member).includes('.') &&
        byArea.get(pool.members[member].area)?.find(({ index }) => kindAt(index) === kindAt(member) && hasValue(index))
          ?.index === member,
    );
  const labelled = new Set(givens.map(({ area }) => area));

  for (const [area, members] of byArea) {
    if (labelled.has(area)) continue;
    const ranked = members.toSorted((one, other) => likeness[other.index] - likeness[one.index]);
    const candidates = (field.many ? ranked : ranked.slice(0, 3 * CANDIDATES_PER_AREA)).flatMap(({ node, index }) => {
      // A value in the field's own place that breaks a constraint is still its value, to be reported and not passed over.
      const fitting = read(index).filter((text) => fitsField(field, text));
      const inPlace = !fitting.length && likeness[index] >= MIN_LIKENESS_OF_MISFIT && distinct[index] >= 0.5;
      const values = inPlace ? read(index).filter((text) => fitsField({ type: field.type }, text)) : fitting;
      if (!values.length || (distinct[index] < 0.3 && (field.many || likeness[index] < 0.75))) return [];
      if (foreign.has(skeletonOf(values[0])) || wrapsAnother(index) || isBoilerplate(values[0])) return [];
      const content = nearestShape(shapeOf(values[0]), shapes);
      const confidence =
        (0.75 * likeness[index] + 0.25 * distinct[index]) * (0.6 + 0.4 * content) * (inPlace ? 0.8 : 1);
      return confidence >= (lacking.has(area) ? 0.9 : MIN_CONFIDENCE)
        ? [{ node, member: index, texts: values, confidence, content }]
        : [];
    });
    const top = best(candidates, ({ confidence }) => confidence);
    if (!top) continue;
    const first = takesFirst && members.find(({ index }) => kindAt(index) === kindAt(top.member) && hasValue(index));
    if (first && first.index !== top.member) Object.assign(top, { member: first.index, texts: read(first.index) });
    const peers = candidates
      .filter(({ confidence }) => confidence >= 0.68 * top.confidence)
      .sort((one, other) => one.node - other.node);
    labels.set(area, field.many ? outermost(members[0].tree, peers) : [top]);
  }
  return { view, pool, likeness, byArea: labels, read, takesFirst };
}
