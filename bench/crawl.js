// One daemon end to end (crawl, extract, check, diff, publish to an append-only Redis) beside a default CheerioCrawler
// with hand-written selectors that only keeps its records in memory. Both walk the same category tree on loopback,
// in turn, each as a fresh process. Exits with 1 if the daemon's first harvest is not three times as fast.
// Run after a build: node bench/crawl.js [CATEGORIES]
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LAYOUTS, makeRecords } from './extract-pages.js';

const CATEGORIES = Number(process.argv[2] ?? 40);
const PAGES_A_CATEGORY = 25;
const RECORDS_A_PAGE = 24;
const ROUNDS = 3;
const TARGET = 3;
const RECORDS = CATEGORIES * PAGES_A_CATEGORY * RECORDS_A_PAGE;

function pagesOf(layout) {
  const pages = new Map();
  const links = [];
  for (let category = 0; category < CATEGORIES; category++) {
    const path = (number) => `/category/${category}${number > 1 ? `?page=${number}` : ''}`;
    links.push(`<a class="department" href="${path(1)}">Department ${category}</a>`);
    for (let number = 1; number <= PAGES_A_CATEGORY; number++) {
      const next = number < PAGES_A_CATEGORY ? `<a class="next" href="${path(number + 1)}">Next</a>` : '';
      const html = LAYOUTS[layout].html(makeRecords(RECORDS_A_PAGE, pages.size * RECORDS_A_PAGE));
      pages.set(path(number), Buffer.from(html.replace('</body>', `${next}</body>`)));
    }
  }
  return pages.set('/', Buffer.from(`<html><body>${links.join('')}</body></html>`));
}

/** Returns the contestant's pages a second. */
async function race(contestant, layout, origin, pages) {
  const cwd = mkdtempSync(join(tmpdir(), 'rewrap-bench-'));
  const options = { cwd, stdio: ['ignore', 'ignore', 'inherit', 'ipc'] };
  const child = fork(new URL('./crawl-contestants.js', import.meta.url), [contestant, layout, origin], options);
  let result;
  child.on('message', (message) => (result = message));
  await once(child, 'close');
  rmSync(cwd, { recursive: true });
  assert.deepEqual([result?.pages, result?.records], [pages, RECORDS], `${contestant} missed pages or records`);
  return (pages / result.ms) * 1000;
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function compare(layout) {
  const pages = pagesOf(layout);
  const server = createServer(({ url }, response) => {
    response.writeHead(pages.has(url) ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' }).end(pages.get(url));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  const speeds = { rewrap: [], cheerio: [] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const name in speeds) speeds[name].push(await race(name, layout, origin, pages.size));
  }
  server.close();
  const ratio = median(speeds.rewrap.map((speed, round) => speed / speeds.cheerio[round]));
  if (ratio < TARGET) process.exitCode = 1;
  return {
    layout,
    pages: pages.size,
    'KB a page': Math.round(pages.get('/category/0').length / 1024),
    'Rewrap, pages/s': Math.round(median(speeds.rewrap)),
    'CheerioCrawler, pages/s': Math.round(median(speeds.cheerio)),
    ratio: Number(ratio.toFixed(2)),
  };
}

console.table([await compare('grid'), await compare('storefront')]);
