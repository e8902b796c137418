// Labelled shops as other shops would have sent them. Most give several hints at once and have long lists, so weights
// fitted to them alone lean on what others lack.
import { hash } from 'node:crypto';
import { landmarksOf } from '../../dist/src/engine/match/products/cues.js';
import { declaredProducts } from '../../dist/src/engine/values/stated-products.js';
import { listsOf, treeOf } from './product-contests.mjs';

const SHORT_LIST = 4;
const RIGHT = 0.95;

/** A page as a shop with generated class names and no structured data would send it. Classes that hide or strike stay. */
function withoutHints({ url, html, records }) {
  const scrambled = (name) =>
    /hid|sr-only|screen|strike|through|d-none/i.test(name)
      ? name
      : hash('md5', name)
          .replace(/\d/g, (digit) => 'ghjkmqvwxz'[digit])
          .slice(0, 9);
  const bare = html
    .replace(/<script\b[^]*?<\/script>|<meta\b[^>]*>|\sitem(?:prop|type|scope)(?:="[^"]*")?/gi, '')
    .replace(/(?<=\s(?:class|id|data-testid)=")[^"]*/g, (names) => names.replace(/\S+/g, scrambled));
  return { url, html: bare, records };
}

/** A small category: a few cards, and no pager. */
function shortened(shop) {
  const [{ url, html, records }, tree] = [shop.pages[0], treeOf(shop.pages[0])];
  const right = listsOf(shop).find(({ accuracy }) => accuracy >= RIGHT);
  const cards = right?.list.records.flatMap((record) => (record.tree === tree ? record.element.from : [])) ?? [];
  const [from, to] = [cards[SHORT_LIST - 1], cards.at(-1)];
  if (!from || tree.parent[from] !== tree.parent[to]) return undefined;
  const short = html.slice(0, tree.offset[from]) + html.slice(tree.offset[to]);
  const kept = [...records.slice(0, SHORT_LIST - 1), records.at(-1)];
  return { url, html: short.replace(/pag(?:er|inat|ing)/gi, 'steps'), records: kept };
}

/** A product page whose scripts put the price in, so that only its structured data has it. */
function withoutShownPrice({ pages: [page] }) {
  const [tree, [right]] = [treeOf(page), page.records];
  if (!declaredProducts(tree).some(({ price }) => right.price.includes(price))) return undefined;
  const own = [...right.price, ...(right.oldPrice ?? [])];
  let { html } = page;
  for (const { price, range } of landmarksOf(tree).amounts) {
    for (let node = range.from; own.includes(price.amount) && node < range.to; node++) {
      const [start, end] = [tree.offset[node], html.indexOf('<', tree.offset[node])];
      if (tree.isText(node)) html = html.slice(0, start) + ' '.repeat(end - start) + html.slice(end);
    }
  }
  return { url: page.url, html, records: page.records };
}

export function variantsOf(shop, index) {
  const variants = {
    bare: withoutHints(shop.pages[0]),
    short: shop.isList && shortened(shop),
    // Few shops are like this, and the weights should not think otherwise.
    scripted: !shop.isList && index % 3 === 0 && withoutShownPrice(shop),
  };
  return Object.entries(variants).flatMap(([name, page]) =>
    page ? { ...shop, lists: undefined, topic: `${shop.topic}(${name})`, pages: [page] } : [],
  );
}
