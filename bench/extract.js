// Extraction from HTML text, beside hand-written selectors and a parser that builds nothing.
// Run after a build: node bench/extract.js
import assert from 'node:assert/strict';
import { load } from 'cheerio';
import { Parser } from 'htmlparser2';
import { extract, learn } from 'rewrap';
import { FIELDS, LAYOUTS, makeRecords, pageOf } from './extract-pages.js';

const RECORDS_A_PAGE = 60;
const PAGES = 20;
const ROUNDS = 15;

/** Gives text only, where Rewrap also types each value. */
function byHand({ record, title, brand, price }, page, options) {
  const $ = load(page.html, options);
  return $(record)
    .toArray()
    .map((element) => {
      const card = $(element);
      const link = card.find(title);
      const url = new URL(link.attr('href'), page.url).href;
      return {
        title: link.text().trim(),
        brand: card.find(brand).text().trim(),
        price: card.find(price).text().trim(),
        url,
      };
    });
}

function compare(layout) {
  const { selectors } = LAYOUTS[layout];
  const answers = Array.from({ length: PAGES }, (_, at) => makeRecords(RECORDS_A_PAGE, at * RECORDS_A_PAGE));
  const pages = answers.map((records) => pageOf(layout, records));
  const wrapper = learn({ fields: FIELDS, pages: [{ ...pages[0], examples: answers[0].slice(0, 3) }] });
  const extractors = {
    rewrap: (page) => extract(wrapper, page).map(({ text }) => text),
    'selectors, parse5': (page) => byHand(selectors, page),
    'selectors, htmlparser2': (page) => byHand(selectors, page, { xml: { xmlMode: false } }),
  };
  for (const run of Object.values(extractors)) assert.deepEqual(pages.map(run), answers);

  // The contenders take turns and each keeps its best round, so that a busy machine slows them all alike.
  const contenders = { ...extractors, 'bare parser': (page) => new Parser({}).end(page.html) };
  const best = {};
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, run] of Object.entries(contenders)) {
      const start = performance.now();
      pages.forEach(run);
      best[name] = Math.min(best[name] ?? Infinity, performance.now() - start);
    }
  }
  const { rewrap, ...others } = best;
  const ratios = Object.entries(others).map(([name, ms]) => [name, Number((ms / rewrap).toFixed(2))]);
  return { 'kB a page': Math.round(pages[0].html.length / 1000), ...Object.fromEntries(ratios) };
}

console.log("Rewrap's speed as a multiple of each contender's. Above 1, Rewrap is faster.");
console.table(Object.fromEntries(Object.keys(LAYOUTS).map((layout) => [layout, compare(layout)])));
