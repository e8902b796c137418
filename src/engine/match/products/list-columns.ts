import { Table } from '../../columns/table.js';
import { isHidden, isUnder } from '../../page/cues.js';
import { mean, share, tallyOf, uniqueBy } from '../../page/statistics.js';
import { pathOf } from '../../page/teasers.js';
import { fold, nodeText } from '../../page/text.js';
import { holdsAny, type Tree } from '../../page/tree.js';
import { statedOf } from '../../values/stated-products.js';
import { NOT_TITLE, TITLE } from '../../vocabulary/products.js';
import type { Reading } from '../../wrapper/reading.js';
import type { Territory } from '../../wrapper/scopes.js';
import type { Candidate } from './contest.js';
import { isNamed, likenessTo, slugOf, landmarksOf } from './cues.js';
import { addressesIn } from './cards.js';
import { shownAt, type Shown, type ShownColumn } from './product-match.js';

export interface ColumnCandidate extends Candidate {
  column: ShownColumn;
  reading: Reading;
}

const MIN_FILLED = 0.5;
const MIN_DISTINCT = 0.8;
const LINK_REACH = 7;
const MAX_TITLE_NODES = 20;
const MAX_TITLE_LENGTH = 400;
/** Room for a word such as "from". */
const MAX_BESIDE_PRICE = 6;
const TITLE_READINGS: Reading[] = [
  { source: 'text', noBadges: true },
  { source: 'own' },
  { source: '@title' },
  { source: '@alt' },
  { source: '@aria-label' },
];

const filled = (column: ShownColumn): Shown[] => column.filter((shown) => shown !== undefined);
const distinct = (texts: string[]): number => new Set(texts).size / texts.length;
const tagIs = (tree: Tree, node: number, name: string): boolean => tree.tag[node].name === name;
const nodesIn = ({ tree, element }: Territory, name: string): number[] =>
  Array.from({ length: element.to - element.from }, (_, at) => element.from + at).filter((node) =>
    tagIs(tree, node, name),
  );

/** The places that a list's records share, to be read as titles, links or pictures. */
export class CardColumns {
  private readonly table: Table;
  private readonly places: number[][][];

  constructor(readonly records: Territory[]) {
    this.table = new Table(records, 'inside');
    this.places = this.table.allColumns(Math.ceil(MIN_FILLED * records.length));
  }

  /** Each place as one reading sees it: in each record, the first of its nodes that gives a value. */
  read(reading: Reading, type: 'text' | 'url', fits: (tree: Tree, node: number) => boolean): ShownColumn[] {
    const columns = this.places.map((column) =>
      column.map((nodes, record) => {
        const { tree } = this.records[record];
        return nodes.reduce<Shown | undefined>(
          (found, node) => found ?? (fits(tree, node) ? shownAt(tree, node, reading, type) : undefined),
          undefined,
        );
      }),
    );
    const full = columns.filter((column) => filled(column).length >= MIN_FILLED * column.length);
    return uniqueBy(full, (column) => column.map((shown) => shown?.node).join());
  }

  /** A column with its gaps filled, where a record has the place under other markup. */
  completed({ column, reading }: Pick<ColumnCandidate, 'column' | 'reading'>, type: 'text' | 'url'): ShownColumn {
    if (column.every(Boolean)) return column;
    const seeds = new Map(column.flatMap((shown, record) => (shown ? [[record, [shown.node]]] : [])));
    const { nodes } = this.table.trace({ seeds, valueAt: (tree, node) => shownAt(tree, node, reading, type)?.text });
    return nodes.map(([node], record) =>
      node === undefined ? undefined : shownAt(this.records[record].tree, node, reading, type),
    );
  }
}

const priceNodes = (tree: Tree): number[] =>
  landmarksOf(tree).amounts.flatMap(({ marked, named, inProse, node, text, range }) =>
    (named && !inProse) || (marked && nodeText(tree, node).length <= text.length + MAX_BESIDE_PRICE) ? range.from : [],
  );

/** A title may name an amount, but those of a whole list do not each have one in an element of its own. */
const holdsPrices = (cells: Shown[]): boolean =>
  share(cells, ({ tree, node }) => holdsAny(tree.memo(priceNodes), node, tree.end[node])) > MIN_FILLED;

/** How many blocks an element's text is spread over, through any wrappers. */
function blocksIn(tree: Tree, node: number): number {
  const parts = tree.children(node).filter((child) => nodeText(tree, child));
  return parts.length === 1 ? blocksIn(tree, parts[0]) : parts.filter((child) => tree.tag[child].block).length;
}

function namesOf(record: Territory, links: string[]): Record<'slugs' | 'alts', ReturnType<typeof likenessTo>[]> {
  const { tree } = record;
  const alts = nodesIn(record, 'img').flatMap((image) => tree.attribute(image, 'alt') || []);
  const likenesses = (texts: string[]): ReturnType<typeof likenessTo>[] =>
    [...new Set(texts)].slice(0, 3).map(likenessTo);
  return { slugs: likenesses(links.map(slugOf)), alts: likenesses(alts) };
}

/** A text whose link several cards have names their brand, their seller or their category. */
function sharedLinkShare(cells: Shown[]): number {
  const links = cells.flatMap(({ tree, node }) => {
    const link = [node, node + 1, tree.parent[node]].find((at) => at < tree.end[node] && tagIs(tree, at, 'a'));
    return (link && tree.attribute(link, 'href')) || [];
  });
  return Math.min(1, (2 * (links.length - new Set(links).size)) / cells.length);
}

export function titleColumns(columns: CardColumns): ColumnCandidate[] {
  const links = columns.records.map((record) => [...new Set(addressesIn(record))]);
  const cardsWith = tallyOf(links.flat());
  // A link that other cards have too is that of a brand, a seller or a category.
  const isShared = (link: string): boolean => (cardsWith.get(link) ?? 0) > 1;
  const names = columns.records.map((record, at) =>
    namesOf(record, links[at].every(isShared) ? links[at] : links[at].filter((link) => !isShared(link))),
  );
  const isSmall = (tree: Tree, node: number): boolean => tree.end[node] - node <= MAX_TITLE_NODES;
  const holdsElements = (tree: Tree, node: number): boolean => isSmall(tree, node) && tree.end[node] - node > 2;
  const candidates = TITLE_READINGS.flatMap((reading) =>
    columns
      .read(
        reading,
        'text',
        (tree, node) =>
          !tree.isText(node) &&
          (reading.source[0] === '@' || (reading.source === 'own' ? holdsElements : isSmall)(tree, node)),
      )
      .filter(
        (column) =>
          share(filled(column), ({ text }) => /\p{L}/u.test(text) && text.length <= MAX_TITLE_LENGTH) > MIN_FILLED,
      )
      .filter((column) => distinct(filled(column).map(({ text }) => text)) > 0.2)
      .filter((column) => reading.source !== 'text' || !holdsPrices(filled(column)))
      .map((column) => {
        const cells = filled(column);
        const isShown = reading.source[0] !== '@';
        const part = (holds: (tree: Tree, node: number) => unknown): number =>
          isShown ? share(cells, ({ tree, node }) => holds(tree, node)) : 0;
        const likeness = (to: 'slugs' | 'alts'): number =>
          mean(
            column.flatMap((shown, record) =>
              shown ? Math.max(0, ...names[record][to].map((like) => like(shown.text).alike)) : [],
            ),
          );
        const near = (tree: Tree, node: number, holds: (at: number) => boolean, reach: number = 3): boolean =>
          holds(Math.min(node + 1, tree.end[node] - 1)) || isUnder(tree, node, (_, at) => holds(at), reach);
        const length = mean(cells.map(({ text }) => text.length));
        const signals = {
          filled: cells.length / column.length,
          distinct: distinct(cells.map(({ text }) => text)),
          shown: isShown,
          ofSharedLink: isShown ? sharedLinkShare(cells) : 0,
          heading: part((tree, node) => near(tree, node, (at) => tree.tag[at].group === 'HTML_HEADING')),
          link: part((tree, node) => near(tree, node, (at) => tagIs(tree, at, 'a'), LINK_REACH)),
          named: part((tree, node) => isNamed(tree, node, TITLE, 2)),
          namedOtherwise: share(cells, ({ tree, node }) => isNamed(tree, node, NOT_TITLE)),
          likeSlug: likeness('slugs'),
          likeAlt: reading.source === '@alt' ? 0 : likeness('alts'),
          stated: share(cells, ({ tree, text }) => statedOf(tree, { title: text }).length),
          holdsPrice: share(cells, ({ text }) => /\p{Sc} ?\d|\d ?\p{Sc}/u.test(text)),
          severalBlocks: reading.source === 'text' ? part((tree, node) => blocksIn(tree, node) > 1) : 0,
          cutShort: share(cells, ({ text }) => /(?:\.\.\.|…)$/.test(text)),
          sharedOpening:
            cells.length > 2 && distinct(cells.map(({ text }) => fold(text).slice(0, 4))) * cells.length <= 1,
          hidden: part(isHidden),
          short: Math.max(0, 1 - length / 15),
          long: Math.min(1, Math.max(0, length / 100 - 1)),
        };
        return { column, reading, signals };
      }),
  );
  // A name comes before its subtitle and its description.
  const likely = candidates.filter(
    ({ signals }) =>
      signals.shown &&
      signals.distinct > MIN_DISTINCT &&
      !signals.hidden &&
      signals.holdsPrice < MIN_FILLED &&
      !signals.severalBlocks &&
      !signals.namedOtherwise &&
      !signals.short,
  );
  const follows = ({ column }: ColumnCandidate, other: ColumnCandidate): boolean =>
    share(column, (shown, record) => {
      const earlier = other.column[record];
      return shown && earlier && shown.tree.end[earlier.node] <= shown.node && earlier.text !== shown.text;
    }) > MIN_DISTINCT;
  // A title that is cut short is better than a whole one that some cards lack.
  const hasWhole = candidates.some(({ reading, signals }) => reading.source === '@title' && signals.filled === 1);
  return candidates.map((each) => ({
    ...each,
    signals: {
      ...each.signals,
      cutShort: hasWhole && each.signals.cutShort,
      afterName: each.signals.shown && likely.some((other) => follows(each, other)),
    },
  }));
}

export function linkColumns(columns: CardColumns, titles: ShownColumn): ColumnCandidate[] {
  const reading: Reading = { source: '@href' };
  const paths = columns.records.map((record) => addressesIn(record).map(pathOf));
  return columns
    .read(reading, 'url', (tree, node) => tree.attribute(node, 'href') !== undefined && !tagIs(tree, node, 'link'))
    .map((column) => {
      const cells = column.flatMap((shown, record) =>
        shown ? { ...shown, title: titles[record], paths: paths[record] } : [],
      );
      const signals = {
        filled: cells.length / column.length,
        distinct: distinct(cells.map(({ text }) => text)),
        ofTitle: share(
          cells,
          ({ tree, node, title }) => title && (tree.holds(node, title.node) || tree.holds(title.node, node)),
        ),
        ofPicture: share(cells, ({ tree, node }) =>
          tree.tag.slice(node, tree.end[node]).some(({ name }) => name === 'img'),
        ),
        likeTitle: mean(cells.map(({ text, title }) => likenessTo(title?.text ?? '')(slugOf(text)).alike)),
        repeated: share(cells, ({ text, paths }) => paths.filter((path) => path === pathOf(text)).length > 1),
        fragment: share(cells, ({ text }) => text.includes('#')),
        samePage: share(cells, ({ tree, text }) => pathOf(text) === pathOf(tree.page.url)),
        namedOtherwise: share(cells, ({ tree, node }) => isNamed(tree, node, NOT_TITLE, 2)),
      };
      return { column, reading, signals };
    });
}
