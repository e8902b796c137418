import { kindsAbove, outermostKind, type Kind } from '../../columns/kinds.js';
import { isUnder } from '../../page/cues.js';
import { valueAt, withEmbeddedJson } from '../../page/embedded-json.js';
import { best, groupBy, sum } from '../../page/statistics.js';
import { isObject } from '../../page/structured-data.js';
import type { Place, Tree } from '../../page/tree.js';
import { formatOfPage } from '../../values/page-format.js';
import { productOf } from '../../values/stated-products.js';
import { PART_NAMES, plainName } from '../../vocabulary/product-names.js';
import { ASIDE } from '../../vocabulary/products.js';
import { territoriesOf } from '../../wrapper/scopes.js';
import { statedRules, type ProductMatch } from './product-match.js';

const KEY_LEVELS = 4;
const MAX_KINDS = 50;
const MAX_PRODUCT_NODES = 20_000;

const keyOf = (tree: Tree, node: number): string => (node > 0 && tree.attribute(node, 'class')) || '';

/** The outermost objects of a page's JSON that have a name and a price. */
function productObjects(tree: Tree): Place[] {
  const found: Place[] = [];
  for (let node = tree.isJson ? 1 : tree.markupSize; node < tree.size; node++) {
    if (
      tree.end[node] - node > MAX_PRODUCT_NODES ||
      !tree.children(node).some((member) => PART_NAMES.title.includes(plainName(keyOf(tree, member))))
    )
      continue;
    const object = valueAt(tree, node);
    const { title, price } = isObject(object) ? productOf(tree, object, 'state') : ({} as Record<string, undefined>);
    if (!title || !price) continue;
    found.push({ tree, node });
    node = tree.end[node] - 1;
  }
  return found;
}

/** The products of a JSON reply, or of the state from which a page's scripts would draw its list. */
export function matchStatedList(trees: Tree[]): ProductMatch | undefined {
  const regions = trees.map((tree) => ({ tree, range: { from: 0, to: withEmbeddedJson(tree).size } }));
  const isMain = ({ tree, node }: Place): boolean =>
    !isUnder(tree, node, (_, at) => ASIDE.names(keyOf(tree, at)), KEY_LEVELS);
  const nameOf = ({ tree, node }: Place): string => `${trees.indexOf(tree)} ${node}`;
  const outermost = outermostKind(regions);
  // A product without a price is of the same kind, and so still one of the list.
  const kinds = new Map<Kind, number>();
  for (let left = trees.flatMap(productObjects).filter(isMain); left.length > 0 && kinds.size < MAX_KINDS;) {
    const [kind] = kindsAbove(outermost, left[0]);
    const members = new Set(kind.members.map(nameOf));
    const others = left.slice(1).filter((place) => !members.has(nameOf(place)));
    kinds.set(kind, left.length - others.length);
    left = others;
  }
  const [main, count] = best(kinds, ([, size]) => size) ?? [];
  if (!main || !count) return undefined;
  const anchors = groupBy(main.members.filter(isMain), ({ tree }) => tree);
  const records = regions.flatMap(({ tree, range }) =>
    territoriesOf(tree, range, anchors.get(tree)?.map(({ node }) => node) ?? [], 0, 0),
  );
  // A state that holds its list twice has no rival in the copy.
  const rivals = [...kinds.values()].filter((size) => size !== count);
  return {
    list: { regions, records, reach: { rise: 0, span: 0 } },
    sample: [],
    shown: {},
    builtIn: { ...statedRules(), availability: { from: 'structured-data', part: 'availability' } },
    format: formatOfPage(trees[0]),
    chances: { records: count ** 2 / (count ** 2 + sum(rivals.map((size) => size ** 2))) },
  };
}
