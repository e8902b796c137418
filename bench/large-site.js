// One site of 10,000 records against one of 100,000, each with a daemon and a Redis of its own: the daemon's peak
// memory, its cost a record, and the longest that Redis was kept busy. Exits with 1 if a limit is passed.
// Run after a build, with redis-server on PATH: node bench/large-site.js [SMALL LARGE]
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { FIELDS, LAYOUTS, makeRecords } from './extract-pages.js';
import { asExample, fieldsOf, holdTo, startRig } from './rig.js';

const SIZES = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [10_000, 100_000];
const PAGE_SIZE = 50;
const LIMITS = { megabytes: 500, costRatio: 1.25, blockedMs: 100 };

/** Each is one harvest: how the shop differs, and the entries that it must give. */
const phasesOf = (size) => [
  { name: 'all added', shop: { size, sale: false }, expected: { added: size } },
  { name: 'all changed', shop: { size, sale: true }, expected: { changed: size } },
  { name: 'none changed', shop: { size, sale: true }, expected: {} },
  { name: '40% removed', shop: { size: size * 0.6, sale: true }, expected: { removed: size * 0.4 } },
];

function pageOf({ size, sale }, number) {
  const first = (number - 1) * PAGE_SIZE;
  const records = makeRecords(Math.min(PAGE_SIZE, size - first), first).map((record) =>
    sale ? { ...record, price: `$${(Number(record.price.slice(1)) - 1).toFixed(2)}` } : record,
  );
  const next = first + PAGE_SIZE < size ? `<a rel="next" href="/list?page=${number + 1}">Next</a>` : '';
  return LAYOUTS.grid.html(records).replace('</body>', `${next}</body>`);
}

async function runEntry({ redis, daemon }, count) {
  while ((await redis.xlen('rewrap:{items}:runs')) < count) {
    assert.equal(daemon.exitCode, null, 'the daemon exited');
    await sleep(50);
  }
  const [[, flat]] = await redis.xrevrange('rewrap:{items}:runs', '+', '-', 'COUNT', 1);
  return fieldsOf(flat);
}

function configure(origin) {
  const site = { topic: 'items', start: `${origin}/list`, schedule: '0 0 29 2 *', delayMs: 0 };
  return {
    limits: { maxPages: 10_000 },
    topics: { items: { fields: FIELDS } },
    sites: { site: { ...site, examples: makeRecords(3).map(asExample) } },
  };
}

async function measure(size) {
  const phases = phasesOf(size);
  let [{ shop }] = phases;
  const rig = await startRig(({ pathname, searchParams }) => {
    const number = Number(searchParams.get('page') ?? 1);
    return pathname === '/list' && (number - 1) * PAGE_SIZE < shop.size ? pageOf(shop, number) : undefined;
  }, configure);

  try {
    const microseconds = {};
    for (const [index, phase] of phases.entries()) {
      shop = phase.shop;
      const before = index === 0 ? 0 : (await rig.usage()).cpuMs;
      if (index > 0) await rig.command('run', 'site', '--no-wait');
      const { added, changed, removed, verdict, complete } = await runEntry(rig, index + 1);
      assert.deepEqual(
        { added: Number(added), changed: Number(changed), removed: Number(removed), complete },
        { added: 0, changed: 0, removed: 0, ...phase.expected, complete: 'true' },
        `${phase.name}: ${verdict}`,
      );
      microseconds[phase.name] = Math.round((((await rig.usage()).cpuMs - before) * 1000) / size);
    }
    const slow = await rig.redis.slowlog('GET', 10_000);
    const redis = await rig.redisUsage();
    return {
      microseconds,
      redisMicroseconds: Math.round((redis.cpuMs * 1000) / size / phases.length),
      megabytes: Math.round((await rig.usage()).peakMegabytes),
      blockedMs: Math.ceil(Math.max(1000, ...slow.map(([, , duration]) => duration)) / 1000),
      redisMegabytes: Math.round(redis.megabytes),
    };
  } finally {
    await rig.stop();
  }
}

const results = [];
for (const size of SIZES) results.push(await measure(size));
const rows = results.map(({ microseconds, redisMicroseconds, megabytes, blockedMs, redisMegabytes }, at) => [
  `${SIZES[at]} records`,
  {
    ...microseconds,
    'Redis, mean': redisMicroseconds,
    'daemon MB': megabytes,
    'Redis MB': redisMegabytes,
    'longest command ms': blockedMs,
  },
]);
console.log("Microseconds of the daemon's CPU time a record. The first harvest includes starting and learning.");
console.table(Object.fromEntries(rows));

const [small, large] = [results[0], results.at(-1)];
holdTo(LIMITS, { ...large, costRatio: large.microseconds['all changed'] / small.microseconds['all changed'] });
