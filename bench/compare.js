// `compare` over 30 sites of 10,000 records, and over a quarter as many records, each harvested by a real daemon.
//
//     node bench/compare.js [SITES] [RECORDS]
//
// Every product is offered by two in three sites, under titles of their own. A third of the sites give barcodes, a third
// manufacturer's numbers, and a third both. One sells some multipacks under the single item's barcode.
// Each figure is of a fresh process, so nothing is answered from its memory.
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { holdTo, startRig } from './rig.js';

const BRANDS = ['Aster', 'Brisk', 'Corvo', 'Delta Works', 'Eiger', 'Fenn', 'Garnet'];
const THINGS = ['kettle', 'desk lamp', 'hammer drill', 'pocket drive', 'hand soap', 'monitor', 'filter', 'backpack'];
const COLOURS = ['black', 'white', 'steel', 'red', 'olive'];

function barcode(number) {
  const digits = `40${String(number).padStart(10, '0')}`;
  return digits + ((10 - ([...digits].reduce((sum, digit, at) => sum + digit * (at % 2 ? 3 : 1), 0) % 10)) % 10);
}

function row(site, number) {
  const [brand, thing, colour] = [BRANDS, THINGS, COLOURS].map((words) => words[number % words.length]);
  const [model, size] = [`M${number}`, 250 * (1 + (number % 6))];
  const title = [
    `${brand} ${thing} ${model} ${colour} ${size} ml`,
    `${thing} by ${brand} (${colour}) ${size / 1000} l`,
    `${brand} ${model} ${thing} ref ${String.fromCharCode(97 + (site % 26)).repeat(2)}${site}${number}`,
    `${colour} ${thing} ${model} ${size}ml${site === 7 && number % 50 === 0 ? ' 2-pack' : ''}`,
  ][site % 4];
  const [gtin, mpn] = [site % 3 === 0 ? '' : barcode(number), site % 3 === 1 ? '' : `${model}-X`];
  const price = `€${(10 + ((number * 7 + site * 13) % 9000) / 100).toFixed(2)}`;
  return [
    title,
    brand,
    gtin,
    mpn,
    price,
    (number + site) % 9 ? 'in' : 'out',
    `https://shop${site}.example/p/${number}`,
  ];
}

/** In the child: one question, and its cost. */
async function answer(redis, whole) {
  const { parseConfig } = await import('../dist/src/config/load.js');
  const { openSession } = await import('../dist/jobs/operations/session.js');
  await openSession(parseConfig({ redis }), async (operations) => {
    await operations.topics();
    const [began, memory] = [performance.now(), process.resourceUsage().maxRSS];
    await operations.compare('products', { limit: 50 });
    const firstPageMs = performance.now() - began;
    const megabytes = (process.resourceUsage().maxRSS - memory) / 1024;
    if (!whole) return console.log(JSON.stringify({ firstPageMs, megabytes }));
    let products = 0;
    for await (const batch of await operations.allProducts('products', {})) products += batch.length;
    const allMs = performance.now() - began - firstPageMs;
    await operations.suggestedLinks('products', { limit: 20 });
    const linksMs = performance.now() - began - firstPageMs - allMs;
    console.log(JSON.stringify({ firstPageMs, megabytes, products, allMs, linksMs }));
  });
}

async function ask({ options: { port } }, ...more) {
  const args = [fileURLToPath(import.meta.url), 'answer', `redis://127.0.0.1:${port}`, ...more];
  return JSON.parse((await promisify(execFile)(process.execPath, args)).stdout);
}

async function measure(siteCount, records) {
  const folder = mkdtempSync(join(tmpdir(), 'rewrap-lists-'));
  const sites = {};
  for (let site = 0; site < siteCount; site++) {
    const numbers = Array.from({ length: records * 1.5 }, (_, at) => at).filter(
      (at) => (at + Math.floor(site / 3)) % 3,
    );
    const file = join(folder, `${site}.csv`);
    writeFileSync(
      file,
      ['title,brand,gtin,mpn,price,availability,url', ...numbers.map((at) => row(site, at))].join('\n'),
    );
    sites[`shop${site}`] = { file, schedule: '0 0 29 2 *' };
  }
  const rig = await startRig(
    () => undefined,
    () => ({ sites, concurrency: 2 }),
  );
  try {
    // A rewrite of the log would compete for the processor, and outlive the server.
    await rig.redis.config('SET', 'auto-aof-rewrite-percentage', 0);
    const prepared = Object.keys(sites).map((name) => `rewrap:{products}:site:${name}:offers`);
    while ((await rig.redis.exists(prepared)) < siteCount) await sleep(500);
    const { products, allMs, linksMs, ...first } = await ask(rig.redis, 'whole');
    const tries = [first, await ask(rig.redis), await ask(rig.redis)];
    const { firstPageMs, megabytes } = tries.sort((a, b) => a.firstPageMs - b.firstPageMs)[1];
    if (products !== records * 1.5) throw new Error(`${products} products were found, not ${records * 1.5}.`);
    // As after a restore, or an upgrade from a release that prepared nothing.
    await rig.redis.del(prepared);
    return {
      records: siteCount * records,
      products,
      firstPageMs,
      megabytes,
      allMs,
      linksMs,
      unpreparedMs: (await ask(rig.redis)).firstPageMs,
    };
  } finally {
    await rig.stop();
    rmSync(folder, { recursive: true });
  }
}

if (process.argv[2] === 'answer') await answer(...process.argv.slice(3));
else {
  const [sites = 30, records = 10_000] = process.argv.slice(2).map(Number);
  const [quarter, whole] = [await measure(sites, records / 4), await measure(sites, records)];
  const rounded = (figures) =>
    Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, Math.round(value)]));
  console.table([quarter, whole].map(rounded));
  holdTo(
    { firstPageMs: 1000, timeGrowthOverRecordGrowth: 1.25, memoryGrowthOverRecordGrowth: 1.25 },
    {
      firstPageMs: whole.firstPageMs,
      timeGrowthOverRecordGrowth: whole.firstPageMs / quarter.firstPageMs / 4,
      memoryGrowthOverRecordGrowth: whole.megabytes / quarter.megabytes / 4,
    },
  );
}
