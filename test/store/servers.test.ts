import { Cluster } from 'ioredis';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createServer } from 'node:tls';
import { gunzipSync, gzipSync } from 'node:zlib';
import { parseConfig } from '../../src/config/load.js';
import { restore } from '../../src/store/backup-restore.js';
import { backUp } from '../../src/store/backup.js';
import { openRedis } from '../../src/store/connect.js';
import { RARELY, readStream, startDaemon, until } from '../support/daemon.js';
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

test('a name is sent as SNI, and a database that the server lacks is refused', async () => {
  const names: string[] = [];
  const server = createServer({ SNICallback: (name, done) => (names.push(name), done(new Error('No certificate'))) });
  await once(server.listen(0, 'localhost'), 'listening');
  cleanUps.push(() => server.close());
  const url = `rediss://localhost:${(server.address() as AddressInfo).port}`;
  for (const cluster of [false, true]) {
    await refusal({ url, cluster });
    expect(names.splice(0)).toContain('localhost');
  }

  const redis = await kept(startRedis(['--databases', '2', '--appendonly', 'yes']));
  expect(await refusal(`${redis.url}/1`)).toBeUndefined();
  expect(await refusal(`${redis.url}/2`)).toContain('has no database of the number');
  expect(await refusal({ url: `${redis.url}/1`, cluster: true })).toContain('only database 0');
});

test("the manual's Redis user can do everything, and one with less is told the rules", async () => {
  const [redis, shop] = [await kept(startRedis(['--appendonly', 'yes'])), await kept(startShop())];
  const rules = /ACL SETUSER rewrap on >PASSWORD (.+)/.exec(readFileSync('docs/operating.md', 'utf8'))![1];
  const url = redis.url.replace('//', '//rewrap:secret@');
  const setUser = (given: string) =>
    redis.client.call('ACL', 'SETUSER', 'rewrap', 'reset', 'resetchannels', 'on', '>secret', ...given.split(' '));
  await setUser('~rewrap:* ~{rewrap:* +@all');
  expect(await refusal(url)).toContain(rules);

  await setUser(rules);
  const daemon = await kept(startDaemon(configFor(shop, url, RARELY)));
  await entries(redis.client, 24);
  for (const command of ['run shop', `backup ${join(folder, 'acl.backup')}`])
    expect(await daemon.cli(...command.split(' '))).toMatchObject({
      code: 0,
      stderr: expect.not.stringContaining('rewrap:'),
    });
  expect(daemon.logs.filter(({ level }) => level !== 'info')).toEqual([]);
});

test('a harvest waits out the failover of a cluster', async () => {
  const [cluster, shop] = [await startCluster(), await kept(startShop())];
  const slot = await cluster.client.cluster('KEYSLOT', RECORDS);
  const primary = cluster.nodes[Math.floor(slot / 5462)];
  const replica = await startNode();
  await replica.client.call('CLUSTER', 'MEET', '127.0.0.1', primary.port, primary.busPort);
  const id = await primary.client.cluster('MYID');
  await until('the replica to join', () => replica.client.cluster('REPLICATE', id).catch(() => false));
  for (const { client } of cluster.nodes)
    await until('the replica to be known', async () => String(await client.cluster('NODES')).includes(`slave ${id}`));
  const daemon = await kept(startDaemon(configFor(shop, { url: cluster.url, cluster: true }, RARELY)));
  await entries(primary.client, 24);
  await until('the first run', () => primary.client.xlen('rewrap:{products}:runs'));

  shop.products = makeProducts(25);
  shop.intercept = async () => {
    shop.intercept = undefined;
    const offset = async ({ client }: typeof replica) =>
      Number(/master_repl_offset:(\d+)/.exec(await client.info())![1]);
    const written = await offset(primary);
    await until('the replica to catch up', async () => (await offset(replica)) >= written);
    await primary.kill();
    return undefined;
  };
  await fetch(`${daemon.url}/api/v1/sites/shop/run`, { method: 'POST' });
  await until('the failover', async () => (await replica.client.info()).includes('role:master'));
  await until('the new record', async () => (await replica.client.xlen(RECORDS).catch(() => 0)) === 25);
  expect(daemon.logs.filter(({ job, level }) => job && level === 'error')).toEqual([]);
});

async function startNode() {
  const busPort = await freePort();
  const settings = `--cluster-enabled yes --cluster-port ${busPort} --cluster-node-timeout 2500 --repl-diskless-sync-delay 0`;
  return { ...(await kept(startRedis(settings.split(' ')))), busPort };
}

async function startCluster() {
  const nodes = [await startNode(), await startNode(), await startNode()];
  for (const [at, { client }] of nodes.entries()) {
    await client.call('CLUSTER', 'ADDSLOTSRANGE', at * 5462, Math.min(at * 5462 + 5461, 16383));
    await client.call('CLUSTER', 'MEET', '127.0.0.1', nodes[0].port, nodes[0].busPort);
  }
  for (const { client } of nodes)
    await until('the cluster', async () => (await client.cluster('INFO')).includes('cluster_state:ok'));
  const client = new Cluster([{ host: '127.0.0.1', port: nodes[0].port }]).on('error', () => {});
  cleanUps.push(() => client.disconnect());
  return { client, nodes, url: nodes[0].url };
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
      [gzipSync(text.replace(/"format":\d+/, '"format":99')), 'format 99'],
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
