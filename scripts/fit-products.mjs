// Fits the weights by which `discover` finds products, after a build:
//
//   node scripts/fit-products.mjs PRODUCT_PAGES LISTS...
//
// Each folder holds SHOP/site.json (see bench/corpus/read-corpus.mjs). A product page's one record lists, for each field,
// the values that are right. It rewrites src/engine/match/products/weights.ts, and says how often each contest is won on
// shops that the fit left out. Later contests start from the winners of earlier ones.
import { writeFileSync } from 'node:fs';
import { readCorpus } from '../bench/corpus/read-corpus.mjs';
import { PRODUCT_WEIGHTS } from '../dist/src/engine/match/products/weights.js';
import { CONTESTS } from './fit/product-contests.mjs';
import { fit, isWon, lossOf } from './fit/product-softmax.mjs';
import { variantsOf } from './fit/product-variants.mjs';

const FOLDS = 4;
const PENALTIES = [0.25, 1];
const [productPages, ...lists] = process.argv.slice(2);
if (!lists.length) throw new Error('Name a folder of labelled product pages, and one or more of labelled lists.');
const labelled = [
  ...readCorpus(productPages).map((shop) => ({ ...shop, isList: false })),
  ...lists
    .flatMap(readCorpus)
    .flatMap((shop) => (shop.fields.price && shop.pages[0].records.length > 1 ? { ...shop, isList: true } : [])),
];

const shops = labelled.flatMap((shop, index) =>
  [{ ...shop, isWhole: true }, ...variantsOf(shop, index)].map((each) => ({ ...each, fold: index % FOLDS })),
);

for (const [name, { contestsOf, signs }] of Object.entries(CONTESTS)) {
  const all = shops.flatMap((shop) => contestsOf(shop).map((contest) => ({ shop, contest })));
  const weightsWithout = (fold, penalty) =>
    fit(
      all.flatMap(({ shop, contest }) => (shop.fold === fold ? [] : [contest])),
      signs,
      penalty,
    );
  // The penalty is the one under which shops that were left out are least of a surprise.
  const [{ penalty, blind }] = PENALTIES.map((penalty) => {
    const blind = Array.from({ length: FOLDS }, (_, fold) => weightsWithout(fold, penalty));
    const loss = all.reduce((total, { shop, contest }) => total + lossOf(contest, blind[shop.fold]), 0);
    return { penalty, blind, loss };
  }).sort((one, other) => one.loss - other.loss);
  const lost = all.filter(({ shop, contest }) => !isWon(contest, blind[shop.fold]));
  PRODUCT_WEIGHTS[name] = weightsWithout(undefined, penalty);
  console.log(
    `${name}: ${all.length - lost.length} of ${all.length} won when left out, at a penalty of ${penalty}. Lost: ${lost.map(({ shop }) => shop.topic).join(' ')}`,
  );
}

writeFileSync(
  new URL('../src/engine/match/products/weights.ts', import.meta.url),
  `// Written by scripts/fit-products.mjs: for each contest, a softmax regression over its candidates and "none of them".
export const PRODUCT_WEIGHTS = ${JSON.stringify(PRODUCT_WEIGHTS, null, 2)
    .replaceAll('"', '')
    .replace(/(?<=[\d}])\n/g, ',\n')};\n`,
);
