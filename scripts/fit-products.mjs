// Fits the weights by which `discover` finds products, after a build:
//
//   node scripts/fit-products.mjs PRODUCT_PAGES LISTS...
//
// Each folder holds SHOP/site.json (see bench/corpus/read-corpus.mjs). A product page's one record lists, for each field,
// the values that are right. It rewrites src/engine/match/products/weights.ts, and says how often each contest is won on
// shops that the fit left out. Later contests start from the winners of earlier ones.
import { hash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { readCorpus } from '../bench/corpus/read-corpus.mjs';
import { PRODUCT_WEIGHTS } from '../dist/src/engine/match/products/weights.js';
import { CONTESTS } from './fit/product-contests.mjs';
import { fit, isWon } from './fit/product-softmax.mjs';

const FOLDS = 6;
const [productPages, ...lists] = process.argv.slice(2);
if (!lists.length) throw new Error('Name a folder of labelled product pages, and one or more of labelled lists.');
const labelled = [
  ...readCorpus(productPages).map((shop) => ({ ...shop, isList: false })),
  ...lists
    .flatMap(readCorpus)
    .flatMap((shop) => (shop.fields.price && shop.pages[0].records.length > 1 ? { ...shop, isList: true } : [])),
];

/** A page as a shop with generated class names and no structured data would send it. Classes that hide or strike stay. */
function withoutHints({ html, ...page }) {
  const scrambled = (name) =>
    /hid|sr-only|screen|strike|through|d-none/i.test(name)
      ? name
      : hash('md5', name)
          .replace(/\d/g, (digit) => 'ghjkmqvwxz'[digit])
          .slice(0, 9);
  const bare = html
    .replace(/<script\b[^]*?<\/script>|<meta\b[^>]*>|\sitem(?:prop|type|scope)(?:="[^"]*")?/gi, '')
    .replace(/(?<=\s(?:class|id|data-testid)=")[^"]*/g, (names) => names.replace(/\S+/g, scrambled));
  return { ...page, html: bare };
}

// Most labelled shops give several hints at once, so weights fitted to them alone lean on hints that others lack.
const shops = labelled.flatMap((shop, index) => [
  { ...shop, fold: index % FOLDS },
  { ...shop, fold: index % FOLDS, topic: `${shop.topic}(bare)`, pages: shop.pages.slice(0, 1).map(withoutHints) },
]);

for (const [name, { contestsOf, signs }] of Object.entries(CONTESTS)) {
  const all = shops.flatMap((shop) => contestsOf(shop).map((contest) => ({ shop, fold: shop.fold, contest })));
  const weightsWithout = (fold) =>
    fit(
      all.flatMap((each) => (each.fold === fold ? [] : [each.contest])),
      signs,
    );
  const blind = Array.from({ length: FOLDS }, (_, fold) => weightsWithout(fold));
  const lost = all.filter(({ contest, fold }) => !isWon(contest, blind[fold]));
  PRODUCT_WEIGHTS[name] = weightsWithout(undefined);
  console.log(
    `${name}: ${all.length - lost.length} of ${all.length} won when left out. Lost: ${lost.map(({ shop }) => shop.topic).join(' ')}`,
  );
}

writeFileSync(
  new URL('../src/engine/match/products/weights.ts', import.meta.url),
  `// Written by scripts/fit-products.mjs: for each contest, a softmax regression over its candidates and "none of them".
export const PRODUCT_WEIGHTS = ${JSON.stringify(PRODUCT_WEIGHTS, null, 2)
    .replaceAll('"', '')
    .replace(/(?<=[\d}])\n/g, ',\n')};\n`,
);
