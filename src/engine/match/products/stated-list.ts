import { isUnder } from '../../page/cues.js';
import { valueAt, withEmbeddedJson } from '../../page/embedded-json.js';
import { maskNumbers } from '../../page/marks.js';
import { best, groupBy, sum } from '../../page/statistics.js';
import { isObject } from '../../page/structured-data.js';
import type { Place, Tree } from '../../page/tree.js';
import { formatOfPage } from '../../values/page-format.js';
import { productOf } from '../../values/stated-products.js';
import { PART_NAMES, plainName } from '../../vocabulary/product-names.js';
import { ASIDE } from '../../vocabulary/products.js';
import { territoriesOf } from '../../wrapper/scopes.js';
import { statedRules, type ProductMatch } from './product-match.js';

const KEY_LEVELS = 3;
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

/** The keys on the way to an object. Its own is left out where objects are filed under their identifiers. */
const keysTo = ({ tree, node }: Place): string =>
  Array.from({ length: KEY_LEVELS }, (_, up) => maskNumbers(keyOf(tree, tree.ancestor(node, up))))
    .filter((key, up) => up || key.endsWith('-item') || tree.children(tree.parent[node]).length < KEY_LEVELS)
    .join();

/** The products of a JSON reply, or of the state from which a page's scripts would draw its list. */
export function matchStatedList(trees: Tree[]): ProductMatch | undefined {
  const regions = trees.map((tree) => ({ tree, range: { from: 0, to: withEmbeddedJson(tree).size } }));
  const isMain = ({ tree, node }: Place): boolean =>
    !isUnder(tree, node, (_, at) => ASIDE.names(keyOf(tree, at)), KEY_LEVELS + 1);
  const groups = [...groupBy(trees.flatMap(productObjects).filter(isMain), keysTo).values()];
  const main = best(groups, ({ length }) => length);
  if (!main) return undefined;
  // A product without a price is still one of the list.
  const anchors = [
    ...groupBy(main, ({ tree, node }) => `${trees.indexOf(tree)} ${tree.parent[node]}`).values(),
  ].flatMap((own) => {
    const [{ tree, node }] = own;
    return keyOf(tree, node).endsWith('-item')
      ? tree.children(tree.parent[node]).map((item) => ({ tree, node: item }))
      : own;
  });
  const records = regions.flatMap(({ tree, range }) =>
    territoriesOf(
      tree,
      range,
      anchors.flatMap((anchor) => (anchor.tree === tree ? anchor.node : [])),
      0,
      0,
    ),
  );
  const rivals = groups.filter(({ length }) => length !== main.length);
  return {
    list: { regions, records, reach: { rise: 0, span: 0 } },
    sample: [],
    shown: {},
    builtIn: { ...statedRules(), availability: { from: 'structured-data', part: 'availability' } },
    format: formatOfPage(trees[0]),
    chances: { records: main.length ** 2 / (main.length ** 2 + sum(rivals.map(({ length }) => length ** 2))) },
  };
}
