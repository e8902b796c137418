import { Cluster } from 'ioredis';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { parseConfig } from '../../src/config/load.js';
import { restore } from '../../src/store/backup-restore.js';
import { backUp } from '../../src/store/backup.js';
import { openRedis } from '../../src/store/connect.js';
import { readStream, replay, startDaemon, until } from '../support/daemon.js';
import { freePort, startRedis } from '../support/redis.js';
import { serve } from '../support/shop-server.js';
import { LIST_FIELDS, makeProducts, startShop, type Shop } from '../support/shop.js';

const RECORDS = 'rewrap:{products}:records';
const folder = mkdtempSync(join(tmpdir(), 'rewrap-servers-'));
const cleanUps: (() => unknown)[] = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});
afterAll(() => rmSync(folder, { recursive: true }));

async function kept<Part extends { stop(): unknown } | { close(): unknown }>(starting: Promise<Part>) {
  const part = await starting;
  cleanUps.push(() => ('stop' in part ? part.stop() : part.close()));
  return part;
}

const configFor = (shop: Shop, redis: unknown, schedule = '* * * * * *') => ({
  redis,
  topics: { products: { fields: LIST_FIELDS, watch: [{ field: 'price', dropsBy: 10 }] } },
  sites: { shop: shop.site({ schedule }) },
});
const entries = (client: any, count: number) =>
  until(`${count} entries`, async () => (await client.xlen(RECORDS)) >= count && readStream(client, RECORDS));
const refusal = (redis: unknown) =>
  openRedis(parseConfig({ redis }), { daemon: true, log: console }).then(
    ({ close }) => close(),
    (error) => error.message,
  );

test('a server that is down, wants a password or would evict is refused in plain words', async () => {
  const redis = await kept(
    startRedis(['--appendonly', 'yes', '--maxmemory', '50mb', '--maxmemory-policy', 'allkeys-lru']),
  );
  expect(await refusal(redis.url)).toMatch(/maxmemory-policy allkeys-lru.*Set it to noeviction/);
  expect(await refusal({ url: redis.url, cluster: true })).toContain('This Redis is not a cluster');
  await redis.client.config('SET', 'requirepass', 'right');
  expect(await refusal(redis.url)).toContain('Redis wants a password');
  expect(await refusal(redis.url.replace('//', '//:wr0ng@'))).toMatch(
    /^(?!.*wr0ng).*refused the user name or password/,
  );
  await redis.kill();
  expect(await refusal(redis.url)).toMatch(/^Cannot connect to Redis at 127\.0\.0\.1:\d+: ECONNREFUSED/);
});

test('the daemon works over TLS with a password and a client certificate', async () => {
  const [cert, key] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
  const subject = ['-subj', '/CN=localhost', '-addext', 'subjectAltName=IP:127.0.0.1'];
  execFileSync('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', key, '-out', cert, ...subject], {
    stdio: 'ignore',
  });
  const port = await freePort();
  const redis = await kept(
    startRedis(['--tls-port', `${port}`, '--tls-cert-file', cert, '--tls-key-file', key, '--tls-ca-cert-file', cert]),
  );
  await redis.client.config('SET', 'requirepass', 'p@ss/word');
  const url = `rediss://127.0.0.1:${port}`;
  expect(await refusal(url)).toContain('redis.tls.ca');

  const server = { url, password: '${PASSWORD}', tls: { ca: cert, cert, key } };
  const daemon = await kept(startDaemon(configFor(await kept(startShop()), server), { PASSWORD: 'p@ss/word' }));
  expect(await entries(redis.client, 24)).toHaveLength(24);
  expect((await daemon.cli('status')).stdout).toContain('shop');
});

test('a full Redis is reported, and loses nothing', async () => {
  const [redis, shop] = [await kept(startRedis()), await kept(startShop())];
  const daemon = await kept(startDaemon(configFor(shop, redis.url)));
  await entries(redis.client, 24);
  await redis.client.config('SET', 'maxmemory', '1');
  shop.products = makeProducts(25);
  await daemon.logged(/Redis is full/);
  const readiness = await fetch(`${daemon.url}/readyz`);
  expect([readiness.status, await readiness.text()]).toEqual([503, expect.stringContaining('Redis is full')]);

  await redis.client.config('SET', 'maxmemory', '0');
  await fetch(`${daemon.url}/api/v1/sites/shop/run`, { method: 'POST' });
  expect(replay(await entries(redis.client, 25)).size).toBe(25);
});

async function startCluster() {
  const busPorts = [await freePort(), await freePort(), await freePort()];
  const nodes = await Promise.all(
    busPorts.map((port) => kept(startRedis(['--cluster-enabled', 'yes', '--cluster-port', `${port}`]))),
  );
  for (const [at, { client }] of nodes.entries()) {
    await client.call('CLUSTER', 'ADDSLOTSRANGE', at * 5462, Math.min(at * 5462 + 5461, 16383));
    await client.call('CLUSTER', 'MEET', '127.0.0.1', nodes[0].port, busPorts[0]);
  }
  for (const { client } of nodes)
    await until('the cluster', async () => (await client.cluster('INFO')).includes('cluster_state:ok'));
  const client = new Cluster([{ host: '127.0.0.1', port: nodes[0].port }]);
  cleanUps.push(() => client.disconnect());
  return { client, url: nodes[0].url };
}

test('on a Redis Cluster the daemon publishes, alerts and backs up, and a single server takes over from the backup', async () => {
  const [cluster, shop, slack] = [await startCluster(), await kept(startShop()), await kept(serve(() => 200))];
  expect(await refusal(cluster.url)).toContain('cluster: true');
  const channels = { team: { type: 'slack', url: slack.origin, allowPrivateNetwork: true } };
  const routes = [{ channels: 'team', wait: '0s', groupWait: '0s' }];
  const daemon = await kept(startDaemon({ ...configFor(shop, { url: cluster.url, cluster: true }), channels, routes }));
  const heard = (text: string) => until(text, () => slack.requests.some(({ body }) => body.includes(text)));
  await entries(cluster.client, 24);
  const fix = JSON.stringify({ fix: { field: 'brand', value: shop.products[0].title } });
  const previewed = await until('the preview', async () => {
    const asking = { method: 'POST', headers: { 'content-type': 'application/json' }, body: fix };
    const reply = await fetch(`${daemon.url}/api/v1/sites/shop/preview`, asking);
    return reply.status !== 202 && reply.json();
  });
  expect([previewed, await cluster.client.xlen(RECORDS)]).toMatchObject([{ changed: 24 }, 24]);
  shop.products[5].price = 1.5;
  await heard('shop: 1 watched change');
  shop.wall = 'maintenance';
  await heard('shop is unavailable');
  await cluster.client.xgroup('CREATE', RECORDS, 'readers', '0');
  await cluster.client.xreadgroup('GROUP', 'readers', 'one', 'COUNT', 10, 'STREAMS', RECORDS, '>');
  const published = await readStream(cluster.client as any, RECORDS);
  await cluster.client.xack(RECORDS, 'readers', published[0].id);

  const file = join(folder, 'cluster.backup');
  expect(await daemon.cli('backup', file)).toMatchObject({ code: 0, stderr: `Wrote 1 site to ${file}.\n` });
  expect(statSync(file).mode & 0o077).toBe(0);
  expect(await daemon.cli('restore', file, '--replace')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Stop every daemon'),
  });
  expect(await daemon.stop('SIGTERM')).toBe(0);

  const single = await kept(startRedis());
  await restore(single.client, file);
  expect(await readStream(single.client, RECORDS)).toEqual(published);
  expect(await single.client.xinfo('GROUPS', RECORDS)).toEqual([expect.arrayContaining(['readers', published[0].id])]);
  [shop.wall, shop.products[6].price] = [undefined, 2.5];
  await kept(startDaemon({ ...configFor(shop, single.url), channels, routes }));
  await heard('Resolved: shop');
  expect((await entries(single.client, 26)).slice(25)).toMatchObject([
    { op: 'changed', wrapper: '1', data: { price: { amount: 2.5 } } },
  ]);
});

describe('a backup', () => {
  const site = (name: string, suffix: string) => `rewrap:{products}:site:${name}:${suffix}`;

  test('taken while sites publish has, for each site, exactly the entries that its state accounts for', async () => {
    const [source, target] = [await kept(startRedis()), await kept(startRedis())];
    const [writer, file] = [source.client.duplicate(), join(folder, 'busy.backup')];
    const names = Array.from({ length: 40 }, (_, at) => `s${at}`);
    const publishAll = () =>
      Promise.all(
        names.map((name) =>
          writer.multi().xadd(RECORDS, '*', 'site', name).hincrby(site(name, 'status'), 'count', 1).exec(),
        ),
      );
    await writer.set(site('s0', 'pages'), Buffer.from([0xff, 0, 0xfe]));
    await writer.zadd(site('s0', 'removed'), 5, 'five', 7, 'seven');
    await publishAll();
    let done = false;
    const copying = backUp(source.client, file).finally(() => (done = true));
    while (!done) await publishAll();
    writer.disconnect();
    await copying;

    await restore(target.client, file);
    const stream = await readStream(target.client, RECORDS);
    const counts = (await Promise.all(names.map((name) => target.client.hget(site(name, 'status'), 'count')))).map(
      Number,
    );
    expect(new Set(counts).size).toBeGreaterThan(1);
    expect(names.map((name) => stream.filter((entry) => entry.site === name).length)).toEqual(counts);
    expect(await target.client.getBuffer(site('s0', 'pages'))).toEqual(Buffer.from([0xff, 0, 0xfe]));
    expect(await target.client.zscore(site('s0', 'removed'), 'seven')).toBe('7');
  });

  test('that is cut short, newer or foreign changes nothing, and a good one replaces data only when told to', async () => {
    const { client } = await kept(startRedis());
    const [good, bad] = [join(folder, 'good.backup'), join(folder, 'bad.backup')];
    await client.mset('rewrap:format', 1, site('a', 'review'), 'then', 'someone:else', 'theirs');
    await backUp(client, good);
    await client.mset(site('a', 'review'), 'now', site('b', 'review'), 'now');
    const text = gunzipSync(readFileSync(good)).toString();
    for (const [contents, message] of [
      [readFileSync(good).subarray(0, -12), 'is damaged'],
      [gzipSync(text.replace('{"type":"end"}', '')), 'is damaged'],
      [gzipSync(text.replace('"format":1', '"format":99')), 'format 99'],
      ['title,price\n', 'is not a file that `rewrap backup` wrote'],
    ] as const) {
      writeFileSync(bad, contents);
      await expect(restore(client, bad, { replace: true })).rejects.toThrow(message);
    }
    await expect(restore(client, good)).rejects.toThrow('--replace');
    const stored = () => client.mget(site('a', 'review'), site('b', 'review'), 'someone:else');
    expect(await stored()).toEqual(['now', 'now', 'theirs']);
    await restore(client, good, { replace: true });
    expect(await stored()).toEqual(['then', null, 'theirs']);
  });
});
