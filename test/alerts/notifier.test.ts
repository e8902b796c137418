import { Redis } from 'ioredis';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { pino } from 'pino';
import { SMTPServer } from 'smtp-server';
import { startNotifier } from '../../jobs/notify/notify.js';
import { watchMatches } from '../../src/alerts/watch.js';
import type { Change } from '../../src/changes/change.js';
import { parseConfig } from '../../src/config/load.js';
import { alertStore } from '../../src/store/alerts.js';
import { recordsStream, runsStream } from '../../src/store/keys.js';
import { topicRegister } from '../../src/store/registry.js';
import { entryOfChange } from '../../src/store/entries.js';
import { readStream, until } from '../support/daemon.js';
import { startRedis, type TestRedis } from '../support/redis.js';
import { serve, type TestServer } from '../support/shop-server.js';

const watch = [
  { field: 'price', dropsBy: 10 },
  { field: 'stock', becomes: 'in' },
];
const topics = { lamps: { fields: { title: 'text', price: 'price', stock: 'choice' }, watch } };
const topic = parseConfig({ topics }).topics.lamps;

let redis: TestRedis;
let receiver: TestServer;
let status: number;
let stops: (() => Promise<void>)[];

beforeAll(async () => void (redis = await startRedis()));
afterAll(() => redis.stop());
beforeEach(async () => {
  [status, stops] = [200, []];
  receiver = await serve(() => status);
  await redis.client.flushall();
  await topicRegister.save(redis.client, 'lamps', { source: 'file', settings: topic });
});
afterEach(async () => {
  await stopAll();
  await receiver.close();
});

async function start(channel?: object) {
  const hook = { type: 'webhook', url: receiver.origin, secret: Buffer.alloc(32).toString('base64') };
  const routes = [{ channels: 'hook', wait: '0s', groupWait: '0s' }];
  const config = parseConfig({ allowPrivateNetwork: true, channels: { hook: channel ?? hook }, routes });
  const client = new Redis(redis.port, { maxRetriesPerRequest: null });
  const notifier = await startNotifier({
    redis: client,
    config: () => config,
    redact: String,
    alerts: alertStore(client),
    log: pino({ level: 'silent' }),
  });
  stops.push(() => notifier.close().then(() => client.disconnect()));
}

const stopAll = () => Promise.all(stops.splice(0).map((stop) => stop()));
const delivered = () =>
  receiver.requests.filter((each) => each.status === 200).map(({ body }) => JSON.parse(body).data);
const told = () =>
  delivered().flatMap(({ alerts }) => alerts.map((each: any) => `${each.site} ${each.kind} ${each.state}`));
const broken = (site: string) => ({ site, kind: 'broken', summary: `${site} is broken` }) as const;

test('an alert enters the stream once, however often it is raised, resolved or announced', async () => {
  const alerts = alertStore(redis.client, { redact: (text) => text.replace('hunter2', '***') });
  const raised = await Promise.all([1, 2, 3].map((run) => alerts.raise({ ...broken('a'), details: { run } })));
  expect(raised).toEqual([true, false, false]);
  expect(await alerts.firing('a')).toMatchObject([{ kind: 'broken', details: { run: 3 } }]);
  expect([await alerts.resolve('a'), await alerts.resolve('a')]).toEqual([['broken'], []]);
  for (const version of [2, 2, 3])
    await alerts.announce({ site: 'a', kind: 'repaired', summary: 'hunter2 \ud83d' }, version);

  const entries = await readStream(redis.client, 'rewrap:alerts');
  expect(entries.map(({ kind, state }) => `${kind} ${state}`)).toEqual([
    'broken firing',
    'broken resolved',
    'repaired firing',
    'repaired firing',
  ]);
  expect(entries[2].summary).toBe('*** \ufffd');
  const { items, next } = await alerts.history({ limit: 3 });
  expect([...items, ...(await alerts.history({ cursor: next, limit: 3 })).items].map(({ id }) => id)).toEqual(
    entries.map(({ id }) => id).reverse(),
  );
});

test('three daemons send a burst as one message, and a new channel hears what is firing', async () => {
  const alerts = alertStore(redis.client);
  await alerts.announce({ site: 'old', kind: 'repaired', summary: 'long ago' }, 2);
  for (let site = 0; site < 30; site++) await alerts.raise(broken(`s${site}`));
  await Promise.all([start(), start(), start()]);
  await until('the burst', () => delivered().length);
  await alerts.resolve('s0');
  await until('the recovery', () => told().includes('s0 broken resolved'));
  expect(delivered().map(({ title }) => title)).toEqual([
    '30 alerts: 30 broken',
    'Resolved: s0: the "broken" alert is over',
  ]);
});

test('a message that fails is tried again after a restart, under the same id and before later ones', async () => {
  const alerts = alertStore(redis.client);
  status = 503;
  await start();
  await alerts.raise(broken('a'));
  await until('a failed attempt', () => receiver.requests.length);
  await stopAll();
  await alerts.resolve('a');
  status = 200;
  await start();
  await until('both messages', () => told().length >= 2);
  expect(told()).toEqual(['a broken firing', 'a broken resolved']);
  expect(new Set(receiver.requests.map(({ headers }) => headers['webhook-id'])).size).toBe(2);
});

test('a message that the receiver can never take does not hold up the next', async () => {
  status = 400;
  await start();
  await alertStore(redis.client).raise(broken('a'));
  await until('the refusal', () => receiver.requests[0]?.status);
  status = 200;
  await alertStore(redis.client).raise(broken('b'));
  await until('the next message', () => told().length);
  expect(told()).toEqual(['b broken firing']);
});

test('an e-mail is tried again for the recipient who put it off, and one who refuses it is an alert', async () => {
  const codes: Record<string, number[]> = { 'busy@example.com': [451], 'gone@example.com': [550, 550] };
  const mails: string[][] = [];
  const smtp = new SMTPServer({
    ...{ disabledCommands: ['STARTTLS'], authOptional: true, disableReverseLookup: true },
    onRcptTo({ address }, _, done) {
      const responseCode = codes[address]?.shift();
      done(responseCode ? Object.assign(new Error('Not now'), { responseCode }) : null);
    },
    onData(stream, { envelope }, done) {
      mails.push(envelope.rcptTo.map(({ address }) => address));
      stream.resume().on('end', done);
    },
  });
  await once(smtp.listen(0, '127.0.0.1'), 'listening');
  stops.push(async () => smtp.close());
  const url = `smtp://127.0.0.1:${(smtp.server.address() as AddressInfo).port}`;
  await start({ type: 'email', url, from: 'rewrap@example.com', to: ['team@example.com', ...Object.keys(codes)] });
  const alerts = alertStore(redis.client);
  await alerts.raise(broken('a'));
  const refusal = await until('the alert', async () => (await alerts.firing('@hook'))[0]);
  expect(refusal).toMatchObject({ kind: 'undelivered', summary: expect.stringContaining('gone@example.com (550') });
  await until('the second try', () => mails.length > 1);
  expect(mails).toEqual([['team@example.com'], ['busy@example.com']]);
});

const usd = (amount: number, currency = 'USD') => ({ price: { amount, currency } });
const change = (before: object, after: object, more = {}) =>
  ({
    ...{ op: 'changed', cause: 'site', site: 'a', key: 'k', run: '1', at: '', url: 'https://a.example/', wrapper: 1 },
    ...{ before: { title: 'Lamp', ...before }, data: { title: 'Lamp', ...after }, ...more },
  }) as Change;

test.each([
  ['a drop of exactly the percentage', change(usd(1.1), usd(0.99)), 1],
  ['a smaller drop', change(usd(10), usd(9.01)), 0],
  ['a rise', change(usd(10), usd(20)), 0],
  ['another currency', change(usd(1000, 'JPY'), usd(7)), 0],
  ['a price that is gone', change(usd(10), {}), 0],
  ['a correction', change(usd(10), usd(5), { cause: 'correction' }), 0],
  ['a choice that takes the value', change({ stock: 'out' }, { stock: 'in' }), 1],
  ['a choice that had it already', change({ stock: 'in', ...usd(10) }, { stock: 'in', ...usd(11) }), 0],
])('watch rules: %s', (_, given, matches) => {
  expect(watchMatches(topic, given)).toHaveLength(matches);
});

test('each run gives one digest, also when runs interleave and the daemon is away meanwhile', async () => {
  const publish = (...given: Parameters<typeof change>) =>
    redis.client.xadd(recordsStream('lamps'), '*', ...entryOfChange(change(...given)));
  const finish = (site: string, lastEntry: string | null) =>
    redis.client.xadd(runsStream('lamps'), '*', 'site', site, 'run', 1, 'lastEntry', lastEntry!);
  await start();
  await publish(usd(10), usd(8));
  await finish('b', await publish({ stock: 'out' }, { stock: 'in' }, { site: 'b' }));
  await until('the first digest', () => delivered().length);
  await stopAll();
  await finish('a', await publish(usd(10), usd(5)));
  await Promise.all([start(), start()]);
  await until('the second digest', () => delivered().length > 1);
  expect(delivered().map(({ text }) => text.replaceAll('\n  https://a.example/', ''))).toEqual([
    'b: 1 watched change\n- Lamp: stock out -> in',
    'a: 2 watched changes\n- Lamp: price 10.00 USD -> 5.00 USD (-50%)\n- Lamp: price 10.00 USD -> 8.00 USD (-20%)',
  ]);
});
