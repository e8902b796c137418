// The two sides of bench/crawl.js. Each harvests whenever its parent asks, and times that without its own start-up.
import assert from 'node:assert/strict';
import { on } from 'node:events';
import { FIELDS, LAYOUTS, makeRecords } from './extract-pages.js';
import { asExample, fieldsOf } from './rig.js';

const [contestant, layout, origin] = process.argv.slice(2);

/** Keeps its last prices in memory, and nothing else. */
async function cheerio() {
  const { CheerioCrawler } = await import('@crawlee/cheerio');
  const { record, title, brand, price } = LAYOUTS[layout].selectors;
  const known = new Map();
  let changes;
  const crawler = new CheerioCrawler({
    async requestHandler({ $, request, enqueueLinks }) {
      for (const element of $(record)) {
        const card = $(element);
        const link = card.find(title);
        const url = new URL(link.attr('href'), request.loadedUrl).href;
        const found = { title: link.text(), brand: card.find(brand).text(), price: card.find(price).text(), url };
        if (known.get(url)?.price !== found.price) changes++;
        known.set(url, found);
      }
      await enqueueLinks({ selector: 'a.department, a.next' });
    },
  });
  async function harvest() {
    changes = 0;
    const began = performance.now();
    const { requestsFinished } = await crawler.run([`${origin}/`]);
    return { ms: performance.now() - began, pages: requestsFinished, changes };
  }
  // A second run begins by deleting the files of the first one's queue, which is no part of crawling.
  async function prepare() {
    await crawler.requestQueue?.drop();
    crawler.requestQueue = undefined;
  }
  return { prepare, harvest, stop: () => {} };
}

/** A harvest lasts from its run's start to its entry in the stream. Learning comes before the first, and is not timed. */
async function rewrap() {
  const { startDaemon } = await import('../dist/jobs/daemon.js');
  const { parseConfig } = await import('../dist/src/config/load.js');
  const examples = makeRecords(3).map(asExample);
  const shop = { topic: 'items', start: `${origin}/`, follow: { include: '/category/*' }, delayMs: 0, examples };
  const daemon = await startDaemon(
    parseConfig({
      listen: '127.0.0.1:0',
      logLevel: 'warn',
      allowPrivateNetwork: true,
      limits: { maxPages: 100_000 },
      topics: { items: { fields: FIELDS } },
      sites: { shop: { ...shop, schedule: '0 0 29 2 *' } },
    }),
  );
  const reader = daemon.redis.duplicate();
  let [lastRun, entries] = ['0', 0];
  // The daemon's connections take 20 s of silence for a dead server, so no one read may wait for a whole harvest.
  const nextRun = async () =>
    (await reader.xread('COUNT', 1, 'BLOCK', 10_000, 'STREAMS', 'rewrap:{items}:runs', lastRun)) ?? nextRun();
  async function harvest() {
    if (lastRun !== '0') await daemon.operations.run('shop');
    const [[, [[id, flat]]]] = await nextRun();
    const { verdict, complete, at, pages } = fieldsOf(flat);
    assert.deepEqual([verdict, complete], ['healthy', 'true']);
    const before = entries;
    [lastRun, entries] = [id, await reader.xlen('rewrap:{items}:records')];
    return { ms: parseInt(id) - Date.parse(at), pages: Number(pages), changes: entries - before };
  }
  return { harvest, stop: () => (reader.disconnect(), daemon.stop()) };
}

const requests = on(process, 'message');
const { prepare, harvest, stop } = await { cheerio, rewrap }[contestant]();
try {
  for await (const [request] of requests) {
    if (request === 'stop') break;
    await prepare?.();
    process.send(await harvest());
  }
} finally {
  await stop();
}
process.exit();
