// One daemon end to end (crawl, extract, check, diff, publish to an append-only Redis) beside a default CheerioCrawler
// with hand-written selectors that only keeps its records in memory. Both walk the same category tree on loopback, in
// turn, each as a fresh process: once when every record is new, and again when one price in a hundred has changed.
// The shop sends no ETag, so both fetch every page both times. Exits with 1 if the daemon misses a target.
// Run after a build, on a quiet machine: node bench/crawl.js [CATEGORIES [ROUNDS]]
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LAYOUTS, makeRecords } from './extract-pages.js';

const [CATEGORIES = 40, ROUNDS = 3] = process.argv.slice(2).map(Number);
const PAGES_A_CATEGORY = 25;
const RECORDS_A_PAGE = 24;
const RECORDS = CATEGORIES * PAGES_A_CATEGORY * RECORDS_A_PAGE;
const TARGETS = { grid: 3, storefront: 5 };

/** The changes are spread evenly, so that they touch as many pages as they can: one in four. */
const repriced = (record) =>
  record.url.endsWith('50') ? { ...record, price: `$${(record.price.slice(1) * 0.9).toFixed(2)}` } : record;
const HARVESTS = [
  { name: 'first', edit: (record) => record, changes: RECORDS },
  { name: 'second', edit: repriced, changes: RECORDS / 100 },
];

function pagesOf(layout, edit) {
  const pages = new Map();
  const links = [];
  for (let category = 0; category < CATEGORIES; category++) {
    const path = (number) => `/category/${category}${number > 1 ? `?page=${number}` : ''}`;
    links.push(`<a class="department" href="${path(1)}">Department ${category}</a>`);
    for (let number = 1; number <= PAGES_A_CATEGORY; number++) {
      const next = number < PAGES_A_CATEGORY ? `<a class="next" href="${path(number + 1)}">Next</a>` : '';
      const html = LAYOUTS[layout].html(makeRecords(RECORDS_A_PAGE, pages.size * RECORDS_A_PAGE).map(edit));
      pages.set(path(number), Buffer.from(html.replace('</body>', `${next}</body>`)));
    }
  }
  return pages.set('/', Buffer.from(`<html><body>${links.join('')}</body></html>`));
}

/** Returns the contestant's pages a second in each harvest. */
async function race(contestant, layout, shops) {
  let pages = shops[0];
  const server = createServer(({ url }, response) => {
    response.writeHead(pages.has(url) ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' }).end(pages.get(url));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  const cwd = mkdtempSync(join(tmpdir(), 'rewrap-bench-'));
  const options = { cwd, stdio: ['ignore', 'ignore', 'inherit', 'ipc'] };
  const child = fork(new URL('./crawl-contestants.js', import.meta.url), [contestant, layout, origin], options);
  const closed = once(child, 'close');
  const speeds = [];
  try {
    for (const [at, { changes }] of HARVESTS.entries()) {
      pages = shops[at];
      child.send('harvest');
      const [result] = await Promise.race([once(child, 'message'), closed]);
      assert.deepEqual(
        [result?.pages, result?.changes],
        [pages.size, changes],
        `${contestant} missed pages or changes`,
      );
      speeds.push((pages.size / result.ms) * 1000);
    }
  } finally {
    if (child.connected) child.send('stop');
    await closed;
    server.close();
    rmSync(cwd, { recursive: true });
  }
  return speeds;
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function compare(layout) {
  const shops = HARVESTS.map(({ edit }) => pagesOf(layout, edit));
  const rounds = [];
  while (rounds.length < ROUNDS)
    rounds.push([await race('rewrap', layout, shops), await race('cheerio', layout, shops)]);
  return HARVESTS.map(({ name }, at) => {
    const ratio = median(rounds.map(([rewrap, cheerio]) => rewrap[at] / cheerio[at]));
    if (ratio < TARGETS[layout]) process.exitCode = 1;
    return {
      harvest: name,
      pages: shops[at].size,
      'KB a page': Math.round(shops[at].get('/category/0').length / 1024),
      'Rewrap, pages/s': Math.round(median(rounds.map(([rewrap]) => rewrap[at]))),
      'CheerioCrawler, pages/s': Math.round(median(rounds.map(([, cheerio]) => cheerio[at]))),
      ratio: Number(ratio.toFixed(2)),
      target: TARGETS[layout],
    };
  });
}

console.table([...(await compare('grid')), ...(await compare('storefront'))]);
