// The two sides of bench/crawl.js. Each times its own crawl, without its start-up, and reports to its parent.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { FIELDS, LAYOUTS, makeRecords, ORIGIN } from './extract-pages.js';

const [contestant, layout, origin] = process.argv.slice(2);

async function cheerio() {
  const { CheerioCrawler } = await import('@crawlee/cheerio');
  const { record, title, brand, price } = LAYOUTS[layout].selectors;
  const records = [];
  const crawler = new CheerioCrawler({
    async requestHandler({ $, request, enqueueLinks }) {
      for (const element of $(record)) {
        const card = $(element);
        const link = card.find(title);
        const url = new URL(link.attr('href'), request.loadedUrl).href;
        records.push({ title: link.text(), brand: card.find(brand).text(), price: card.find(price).text(), url });
      }
      await enqueueLinks({ selector: 'a.department, a.next' });
    },
  });
  const began = performance.now();
  const { requestsFinished } = await crawler.run([`${origin}/`]);
  return { ms: performance.now() - began, pages: requestsFinished, records: records.length };
}

/** The first harvest, in which every record is new and is published. Learning comes before it, and is not timed. */
async function rewrap() {
  const { startDaemon } = await import('../dist/jobs/daemon.js');
  const { parseConfig } = await import('../dist/src/config/load.js');
  const examples = makeRecords(3).map((record) => ({ ...record, url: record.url.slice(ORIGIN.length) }));
  const shop = { topic: 'items', start: `${origin}/`, follow: { include: '/category/*' }, delayMs: 0, examples };
  const settings = {
    listen: '127.0.0.1:0',
    logLevel: 'warn',
    allowPrivateNetwork: true,
    limits: { maxPages: 100_000 },
  };
  const daemon = await startDaemon(
    parseConfig({ ...settings, topics: { items: { fields: FIELDS } }, sites: { shop } }),
  );
  try {
    while ((await daemon.redis.xlen('rewrap:{items}:runs')) === 0) await sleep(100);
    const [[id, flat]] = await daemon.redis.xrange('rewrap:{items}:runs', '-', '+', 'COUNT', 1);
    const field = (name) => flat[flat.indexOf(name) + 1];
    assert.deepEqual([field('verdict'), field('complete')], ['healthy', 'true']);
    const records = await daemon.redis.xlen('rewrap:{items}:records');
    return { ms: parseInt(id) - Date.parse(field('at')), pages: Number(field('pages')), records };
  } finally {
    await daemon.stop();
  }
}

process.send(await { cheerio, rewrap }[contestant](), () => process.exit());
