// One site of 10,000 records against one of 100,000, each with a daemon and a Redis of its own: the daemon's peak
// memory, its cost a record, and the longest that Redis was kept busy. Exits with 1 if a limit is passed.
// Run after a build, with redis-server on PATH: node bench/large-site.js [SMALL LARGE]
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Redis } from 'ioredis';
import { FIELDS, LAYOUTS, makeRecords } from './extract-pages.js';

const SIZES = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [10_000, 100_000];
const PAGE_SIZE = 50;
const LIMITS = { megabytes: 500, costRatio: 1.25, blockedMs: 100 };
const MAIN = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const REPORTER = `data:text/javascript,process.on('message', () => process.send(process.resourceUsage()))`;

/** Each is one harvest: how the shop differs, and the entries that it must give. */
const phasesOf = (size) => [
  { name: 'all added', shop: { size, sale: false }, expected: { added: size } },
  { name: 'all changed', shop: { size, sale: true }, expected: { changed: size } },
  { name: 'none changed', shop: { size, sale: true }, expected: {} },
  { name: '40% removed', shop: { size: size * 0.6, sale: true }, expected: { removed: size * 0.4 } },
];

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

function pageOf({ size, sale }, number) {
  const first = (number - 1) * PAGE_SIZE;
  const records = makeRecords(Math.min(PAGE_SIZE, size - first), first).map((record) =>
    sale ? { ...record, price: `$${(Number(record.price.slice(1)) - 1).toFixed(2)}` } : record,
  );
  const next = first + PAGE_SIZE < size ? `<a rel="next" href="/list?page=${number + 1}">Next</a>` : '';
  return LAYOUTS.grid.html(records).replace('</body>', `${next}</body>`);
}

async function startRedis(folder) {
  const probe = createServer();
  const port = await listen(probe);
  await once(probe.close(), 'close');
  const settings = ['--bind', '127.0.0.1', '--port', port, '--dir', folder, '--save', '', '--appendonly', 'yes'];
  const server = spawn('redis-server', [...settings, '--slowlog-log-slower-than', 1000, '--slowlog-max-len', 10_000]);
  const client = new Redis(port, '127.0.0.1').on('error', () => {});
  await client.ping();
  return { server, client, url: `redis://127.0.0.1:${port}` };
}

async function runEntry(redis, daemon, count) {
  while ((await redis.xlen('rewrap:{items}:runs')) < count) {
    assert.equal(daemon.exitCode, null, 'the daemon exited');
    await sleep(50);
  }
  const [[, flat]] = await redis.xrevrange('rewrap:{items}:runs', '+', '-', 'COUNT', 1);
  return Object.fromEntries(flat.flatMap((name, at) => (at % 2 ? [] : [[name, flat[at + 1]]])));
}

async function measure(size) {
  const folder = mkdtempSync(join(tmpdir(), 'rewrap-bench-'));
  const phases = phasesOf(size);
  let [{ shop }] = phases;
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://shop');
    const number = Number(searchParams.get('page') ?? 1);
    if (pathname !== '/list' || (number - 1) * PAGE_SIZE >= shop.size) return response.writeHead(404).end();
    response.writeHead(200, { 'content-type': 'text/html' }).end(pageOf(shop, number));
  });
  const redis = await startRedis(folder);
  const site = {
    ...{ topic: 'items', start: [`http://127.0.0.1:${await listen(server)}/list`], schedule: '0 0 29 2 *', delayMs: 0 },
    examples: makeRecords(3).map((record) => ({ ...record, url: new URL(record.url).pathname })),
    limits: { maxPages: 10_000 },
  };
  const config = { redis: redis.url, listen: '127.0.0.1:0', logLevel: 'error', allowPrivateNetwork: true };
  writeFileSync(
    join(folder, 'rewrap.yaml'),
    JSON.stringify({ ...config, topics: { items: { fields: FIELDS } }, sites: { site } }),
  );
  const options = { cwd: folder, stdio: ['ignore', 'ignore', 'inherit', 'ipc'] };
  const daemon = spawn(process.execPath, ['--import', REPORTER, MAIN, 'start'], options);
  const usage = async () => (daemon.send('usage'), (await once(daemon, 'message'))[0]);
  const cpuOf = ({ userCPUTime, systemCPUTime }) => userCPUTime + systemCPUTime;

  try {
    const microseconds = {};
    for (const [index, phase] of phases.entries()) {
      shop = phase.shop;
      const before = index === 0 ? 0 : cpuOf(await usage());
      if (index > 0) await once(spawn(process.execPath, [MAIN, 'run', 'site', '--no-wait'], { cwd: folder }), 'exit');
      const { added, changed, removed, verdict, complete } = await runEntry(redis.client, daemon, index + 1);
      const found = { added: Number(added), changed: Number(changed), removed: Number(removed), complete };
      assert.deepEqual(
        found,
        { added: 0, changed: 0, removed: 0, ...phase.expected, complete: 'true' },
        `${phase.name}: ${verdict}`,
      );
      microseconds[phase.name] = Math.round((cpuOf(await usage()) - before) / size);
    }
    const slow = await redis.client.slowlog('GET', 10_000);
    return {
      microseconds,
      megabytes: Math.round((await usage()).maxRSS / 1024),
      blockedMs: Math.ceil(Math.max(1000, ...slow.map(([, , duration]) => duration)) / 1000),
      redisMegabytes: Math.round(Number(/used_memory:(\d+)/.exec(await redis.client.info('memory'))[1]) / 2 ** 20),
    };
  } finally {
    redis.client.disconnect();
    server.close();
    await Promise.all([daemon, redis.server].map((child) => child.kill('SIGKILL') && once(child, 'exit')));
    rmSync(folder, { recursive: true, force: true });
  }
}

const results = [];
for (const size of SIZES) results.push(await measure(size));
const rows = results.map(({ microseconds, megabytes, blockedMs, redisMegabytes }, at) => [
  `${SIZES[at]} records`,
  { ...microseconds, 'daemon MB': megabytes, 'Redis MB': redisMegabytes, 'longest command ms': blockedMs },
]);
console.log("Microseconds of the daemon's CPU time a record. The first harvest includes starting and learning.");
console.table(Object.fromEntries(rows));

const [small, large] = [results[0], results.at(-1)];
const figures = { ...large, costRatio: large.microseconds['all changed'] / small.microseconds['all changed'] };
console.log(`A changed record costs ${figures.costRatio.toFixed(2)} times as much in the large site as in the small.`);
for (const [name, limit] of Object.entries(LIMITS)) {
  if (figures[name] < limit) continue;
  console.log(`FAILED: ${name} is ${figures[name]}, and must be under ${limit}.`);
  process.exitCode = 1;
}
