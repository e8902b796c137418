// The short form runs each fault once. The long form: FAULT_ROUNDS=10 FAULT_SEED=7 npm test -- test/faults
import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { alertStore } from '../../src/store/alerts.js';
import { readStream, replay, startDaemon, until, type TestDaemon } from '../support/daemon.js';
import { startRedis } from '../support/redis.js';
import { LIST_FIELDS } from '../support/shop.js';
import { startChangingShop } from './changing-shop.js';
import { startRelay } from './relay.js';

const ROUNDS = Number(process.env.FAULT_ROUNDS ?? 1);
const SEED = Number(process.env.FAULT_SEED ?? 1);
const PATIENCE_MS = 120_000;
/** In the long form an absence outlasts BullMQ's lock on the job and the time-out of a silent connection, too. */
const LEAST_ABSENCE_MS = ROUNDS > 1 ? 45_000 : 0;
const RECORDS = 'rewrap:{products}:records';

let state = SEED;
const random = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
const pick = <Item>(items: Item[]) => items[Math.floor(random() * items.length)];

const redis = await startRedis(['--appendonly', 'yes']);
const shops = await Promise.all(Array.from({ length: 5 }, () => startChangingShop(random)));
const traffic = new EventEmitter();
const relays = await Promise.all(
  [0, 1, 2].map((at) => startRelay(redis.port, (text) => traffic.emit('sent', at, text))),
);
const daemons: TestDaemon[] = [];
/** Daemons that one fault has in hand are left alone by the others. */
const taken = new Set<number>();
let changing: NodeJS.Timeout | undefined;

afterAll(async () => {
  clearInterval(changing);
  await Promise.all(daemons.map((daemon) => daemon.stop()));
  await Promise.all([...relays, ...shops].map((part) => part.close()));
  await redis.stop();
});

async function start(at: number) {
  const sites = Object.fromEntries(shops.map((shop, number) => [`shop${number}`, shop.settings]));
  daemons[at] = await startDaemon({ redis: relays[at].url, topics: { products: { fields: LIST_FIELDS } }, sites });
}

const MOMENTS = { reading: /:site:(\w+):staged/, publishing: /:records\r\n.*?:site:(\w+):records\r\n.*\["XADD"/s };

/** Strikes the daemon that next sends Redis a command of that moment of a run, before it has the answer. */
async function inMidRun(moment: keyof typeof MOMENTS, strike: (at: number, site: string) => Promise<unknown>) {
  let striking: Promise<unknown> | undefined;
  traffic.on('sent', function watch(at: number, text: string) {
    const site = !taken.has(at) && MOMENTS[moment].exec(text)?.[1];
    if (!site) return;
    traffic.off('sent', watch);
    taken.add(at);
    striking = strike(at, site).finally(() => taken.delete(at));
  });
  await until(`a daemon to be ${moment}`, () => striking !== undefined, PATIENCE_MS);
  await striking;
}

/** Lasts until another daemon has published for the site, so that what the absent one knows is out of date. */
async function absence(site: string) {
  const published = async () =>
    (await readStream(redis.client, 'rewrap:{products}:runs')).filter((run) => run.site === site && run.changed > 0)
      .length;
  const before = await published();
  await Promise.all([
    until(`another daemon to take ${site}`, async () => (await published()) > before, PATIENCE_MS),
    sleep(LEAST_ABSENCE_MS),
  ]);
}

async function kill(at: number) {
  await daemons[at].stop('SIGKILL');
  await start(at);
}

async function freeze(at: number, site: string) {
  daemons[at].child.kill('SIGSTOP');
  await absence(site);
  daemons[at].child.kill('SIGCONT');
}

async function stallRedisConnection(at: number, site: string) {
  const resume = relays[at].stall();
  await absence(site);
  resume();
}

/** One page of a shop breaks off or hangs half way, also on every retry, until a run has ended incomplete. */
async function spoilPage(how: 'reset' | 'stall') {
  const number = Math.floor(random() * shops.length);
  const [shop, path] = [shops[number], new URL(pick(shops[number].settings.start)).pathname];
  const { html } = await shop.page(path);
  const incomplete = async () =>
    (await readStream(redis.client, 'rewrap:{products}:runs')).filter(
      (run) => run.site === `shop${number}` && run.complete === 'false',
    ).length;
  const before = await incomplete();
  shop.intercept = (request, response) => {
    if (request.path !== path) return undefined;
    response.writeHead(200, { 'content-type': 'text/html' });
    response.write(html.slice(0, html.length / 2), () => how === 'reset' && response.socket?.resetAndDestroy());
    return { handled: true };
  };
  await until('an incomplete run', async () => (await incomplete()) > before, PATIENCE_MS);
  shop.intercept = undefined;
}

async function fillRedis() {
  await redis.client.config('SET', 'maxmemory', '1');
  await sleep(LEAST_ABSENCE_MS);
  await redis.client.config('SET', 'maxmemory', '0');
}

const anyMoment = () => pick(['reading', 'publishing'] as const);

/** The lanes run at once, so that faults also meet each other. */
const LANES = [
  () => [() => inMidRun('reading', freeze), () => inMidRun('publishing', stallRedisConnection)],
  () => [
    () => inMidRun('publishing', kill),
    () => inMidRun('publishing', async (at) => relays[at].reset()),
    () => inMidRun('reading', async (at) => relays[at].reset()),
    () => inMidRun(anyMoment(), () => redis.restart()),
    () => inMidRun('reading', kill),
    // The jobs that it interrupts are given out again only when their locks have run out, after half a minute.
    ...(ROUNDS > 1 ? [() => inMidRun('publishing', fillRedis)] : []),
  ],
  () => [() => spoilPage('reset'), () => spoilPage('stall')],
];

async function runLane(faults: (() => Promise<void>)[]) {
  while (faults.length > 0) await faults.splice(Math.floor(random() * faults.length), 1)[0]();
}

const byTitle = (records: any[]) => records.toSorted((one, other) => one.title.localeCompare(other.title));
const entriesByShop = async () => {
  const entries = await readStream(redis.client, RECORDS);
  return shops.map((_, number) => entries.filter(({ site }) => site === `shop${number}`));
};

/** `replay` throws at an entry that does not follow from those before it, as a repeated one would not. */
const replayed = async () => (await entriesByShop()).map((entries) => byTitle([...replay(entries).values()]));
const shown = () => shops.map((shop) => byTitle(shop.records()));

async function streamCatchesUp() {
  await until(
    'the stream to show the shops',
    async () => JSON.stringify(await replayed()) === JSON.stringify(shown()),
    PATIENCE_MS,
  ).catch(async (error) => {
    expect(await alertStore(redis.client).firing()).toEqual([]);
    expect(await replayed()).toEqual(shown());
    throw error;
  });
}

test(
  `through kills, restarts, stalls and resets, the stream gives exactly the shops' state (seed ${SEED})`,
  async () => {
    await Promise.all([0, 1, 2].map(start));
    await streamCatchesUp();
    changing = setInterval(() => shops.forEach((shop) => shop.change()), 300);
    for (let round = 0; round < ROUNDS; round++) await Promise.all(LANES.map((lane) => runLane(lane())));
    clearInterval(changing);
    await streamCatchesUp();

    expect(await Promise.all(daemons.map((daemon) => daemon.stop('SIGTERM')))).toEqual([0, 0, 0]);
    expect(await replayed()).toEqual(shown());
    for (const [number, entries] of (await entriesByShop()).entries()) {
      const only = (op: string) => entries.filter((entry) => entry.op === op);
      const [added, removed] = [
        only('added').map(({ data }) => data.title),
        only('removed').map(({ before }) => before.title),
      ];
      expect(removed.length).toBeGreaterThan(0);
      expect(removed.filter((title) => !shops[number].gone.has(title))).toEqual([]);
      expect(new Set(added).size).toBe(added.length);
      expect(only('changed').filter(({ data, before }) => data.price.amount <= before.price.amount)).toEqual([]);
    }
    const firing = new Set<string>();
    for (const { site, kind, state } of await readStream(redis.client, 'rewrap:alerts')) {
      expect([site, kind, state]).toEqual([site, kind, firing.delete(site + kind) ? 'resolved' : 'firing']);
      if (state === 'firing') firing.add(site + kind);
    }
  },
  (ROUNDS + 1) * 3 * PATIENCE_MS,
);
