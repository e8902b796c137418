import type { Classes } from '../page/semantic-classes.js';
import { positionOf } from '../page/siblings.js';
import { groupBy } from '../page/statistics.js';
import type { Range, Tree } from '../page/tree.js';
import { territoriesOf, wholeRegion, type Territory } from './scopes.js';
import { compileElection, MAJORITY, outermost, type Vote } from './voting.js';
import type { RecordRules } from './wrapper.js';

/* Finding a page's records by their anchors. A false anchor would cut its neighbour short. */

/** Loose rules may outvote a strict one for a new link in a card. A card that holds one sure anchor holds no other. */
function withoutIntruders(tree: Tree, votes: Vote[], rise: number): number[] {
  const sure = votes.filter(({ share }) => share === 1).map(({ node }) => node);
  if (sure.length < 2 || sure.length === votes.length) return votes.map(({ node }) => node);
  const cards = sure
    .map((node) => tree.ancestor(node, rise))
    .filter((card, index) => ![sure[index - 1], sure[index + 1]].some((other) => tree.holds(card, other)));
  let next = 0;
  return votes.flatMap(({ node, share }) => {
    while (next < cards.length && tree.end[cards[next]] <= node) next++;
    return share < 1 && tree.holds(cards[next], node) ? [] : node;
  });
}

/** In a table with one record a row, all anchored in one column, a like node in another column anchors none. */
function inTheirColumn(tree: Tree, anchors: number[], rise: number): number[] {
  const rowOf = (anchor: number): number => Math.max(0, tree.ancestor(anchor, rise));
  if (!rise || tree.tag[rowOf(anchors[0] ?? 0)].name !== 'tr') return anchors;
  const rows = [...groupBy(anchors, rowOf).values()];
  const columnOf = (anchor: number): number => positionOf(tree, tree.ancestor(anchor, rise - 1));
  const alone = rows.filter(({ length }) => length === 1).flat();
  const [usual, ...others] = new Set(alone.length < rows.length ? alone.map(columnOf) : []);
  if (others.length || alone.length < 2 * (rows.length - alone.length)) return anchors;
  const isUsual = (anchor: number): boolean => columnOf(anchor) === usual;
  return rows.flatMap((row) => (row.some(isUsual) ? row.filter(isUsual) : row)).sort((one, other) => one - other);
}

export function compileTerritories(
  { anchor }: Pick<RecordRules, 'anchor'>,
  classes?: Classes,
): (tree: Tree, region: Range) => Territory[] {
  if (!anchor) return (tree, region) => [wholeRegion(tree, region)];
  const elect = compileElection(anchor.voters, true, classes);
  return (tree, region) => {
    const anchors = withoutIntruders(tree, outermost(tree, elect(tree, [region], MAJORITY)), anchor.rise);
    return territoriesOf(tree, region, inTheirColumn(tree, anchors, anchor.rise), anchor.rise, anchor.span);
  };
}
