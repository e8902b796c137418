import { expect, test } from '@jest/globals';
import { Redis } from 'ioredis';
import { once } from 'node:events';
import { connect, createServer, type AddressInfo } from 'node:net';
import { detailStore, saveDetails } from '../../src/store/details.js';
import { recordsStream, siteKey } from '../../src/store/keys.js';
import { LeaseLost, takeLease, type Lease, type Write } from '../../src/store/lease.js';
import { stage } from '../../src/store/staging.js';
import { useStore } from './fixture.js';

const store = useStore();
const staged = [{ group: 'g', digest: 'd', sighting: { data: {}, url: '', at: '' } }];
const entry = (topic: string): Write => ['XADD', recordsStream(topic), '*', 'op', 'added'];
const take = (name: string, activity: 'harvesting' | 'publishing', redis = store.redis.client) =>
  takeLease(redis, { name, topic: name }, activity) as Promise<Lease>;

test('a site is harvested by one worker at a time', async () => {
  const first = await take('one', 'harvesting');
  expect(await take('one', 'harvesting')).toEqual({ busy: 'harvesting' });
  await first.release();
  await (await take('one', 'harvesting')).release();
});

test('a worker that stalled past its lease can write and stage nothing once another has the site', async () => {
  const site = { name: 'two', topic: 'two' };
  const stalled = await take('two', 'harvesting');
  await store.redis.client.del(siteKey(site, 'lease'));
  await stalled.write([entry('two')]);

  const successor = await take('two', 'harvesting');
  await expect(stalled.write([entry('two')])).rejects.toThrow(LeaseLost);
  await expect(stage(store.redis.client, site, stalled, staged)).rejects.toThrow(LeaseLost);
  const details = new Map([['/p/1', { failed: true, triedAt: 0, digest: '', tag: '' }]]);
  await expect(saveDetails(site, stalled, details)).rejects.toThrow(LeaseLost);
  expect(await detailStore(store.redis.client, site).count()).toBe(0);
  expect([stalled.signal.aborted, await store.redis.client.xlen(recordsStream('two'))]).toEqual([true, 1]);

  await stalled.release();
  expect(await take('two', 'harvesting')).toEqual({ busy: 'harvesting' });
  await successor.release();
});

test("a person's decision interrupts a harvest, and nothing interrupts it", async () => {
  const harvest = await take('three', 'harvesting');
  const decision = await take('three', 'publishing');
  await expect(harvest.write([entry('three')])).rejects.toThrow(LeaseLost);
  expect(await take('three', 'publishing')).toEqual({ busy: 'publishing' });
  await Promise.all([harvest.release(), decision.release()]);
});

test('a batch whose reply was lost is sent again and written once', async () => {
  let [dropReply, sent] = [false, 0];
  const proxy = createServer((client) => {
    const server = connect(store.redis.port, '127.0.0.1');
    client.on('data', (data) => (sent += Number(data.includes('added')))).pipe(server);
    server.on('data', (data) => {
      if (dropReply) client.destroy();
      else client.write(data);
      dropReply = false;
    });
    client.on('close', () => server.destroy()).on('error', () => {});
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  const redis = new Redis((proxy.address() as AddressInfo).port, '127.0.0.1', { maxRetriesPerRequest: null });
  redis.on('error', () => {});

  const lease = await take('four', 'harvesting', redis);
  dropReply = true;
  await lease.write([entry('four')]);
  expect([sent, await store.redis.client.xlen(recordsStream('four'))]).toEqual([2, 1]);
  await lease.release();
  redis.disconnect();
  proxy.close();
});

test('a worker stops if Redis has forgotten one of its writes', async () => {
  const lease = await take('five', 'harvesting');
  await lease.write([entry('five')]);
  await store.redis.client.hset(siteKey({ name: 'five', topic: 'five' }, 'status'), 'sequence', 0);
  await expect(lease.write([entry('five')])).rejects.toThrow(LeaseLost);
  await lease.release();
});

test('a full Redis takes nothing of a batch, and gets back the room that the run had staged', async () => {
  const { client } = store.redis;
  const lease = await take('six', 'harvesting');
  await stage(client, { name: 'six', topic: 'six' }, lease, staged);
  await client.config('SET', 'maxmemory', '1');
  const refused = await lease.write([['UNLINK', 'x{six}'], entry('six')]).catch((error) => error.message);
  await lease.release().finally(() => client.config('SET', 'maxmemory', '0'));
  expect([refused, await client.keys('*{six}*')]).toEqual([
    expect.stringContaining('OOM'),
    ['rewrap:{six}:site:six:status'],
  ]);
});
