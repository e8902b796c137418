import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openRedis, type RedisConnection } from '../../src/store/connect.js';
import { shell } from '../cli/run.js';
import { startDaemon, until } from '../support/daemon.js';

const root = mkdtempSync(join(tmpdir(), 'rewrap-embedded-'));
const newFolder = () => mkdtempSync(join(root, 'data-'));
afterAll(() => rmSync(root, { recursive: true }));

const serverId = async ({ client }: RedisConnection) =>
  Number(/process_id:(\d+)/.exec(await client.info('server'))![1]);
const isListening = (dataDir: string) => existsSync(join(dataDir, 'redis/redis.sock'));

test.each([
  ['an ordinary folder', 'data'],
  ['a folder whose path is too long for a socket', `with space/${'long-'.repeat(40)}`],
])('in %s, those who come at once share one server, the last stops it, and the data stays', async (_, name) => {
  const dataDir = join(newFolder(), name);
  const users = await Promise.all([1, 2, 3].map(() => openRedis({ dataDir })));
  expect(new Set(await Promise.all(users.map(serverId))).size).toBe(1);
  await Promise.all([users[0].close(), users[1].close()]);
  await users[2].client.set('kept', 'yes');
  await users[2].close();
  expect(isListening(dataDir)).toBe(false);

  const later = await openRedis({ dataDir });
  expect(await later.client.get('kept')).toBe('yes');
  await later.close();
});

test('a server that dies is started again, with its data', async () => {
  const user = await openRedis({ dataDir: newFolder() }, { daemon: true });
  await user.client.set('kept', 'yes');
  const first = await serverId(user);
  process.kill(first, 'SIGKILL');
  await until('a new server', async () => (await serverId(user)) !== first);
  expect(await user.client.get('kept')).toBe('yes');
  await user.close();
});

test("a killed daemon's server is reused, and stopped by the next daemon", async () => {
  const dataDir = newFolder();
  const killed = await startDaemon({ dataDir });
  const onlooker = await openRedis({ dataDir });
  const orphan = await serverId(onlooker);
  await onlooker.close();
  await killed.stop('SIGKILL');

  const next = await startDaemon({ dataDir });
  expect(readFileSync(join(dataDir, 'redis/redis.log'), 'utf8')).toContain(`pid=${orphan},`);
  expect(await next.stop('SIGINT')).toBe(0);
  expect(isListening(dataDir)).toBe(false);
});

test('the server leads a process group of its own, which Ctrl-C does not reach', async () => {
  const user = await openRedis({ dataDir: newFolder() });
  const leader = await serverId(user);
  expect(process.kill(-leader, 0)).toBe(true);
  await user.close();
});

test('with no Redis and no way to get one, one message gives the command', async () => {
  const folder = newFolder();
  writeFileSync(join(folder, 'rewrap.yaml'), '');
  const { code, stderr } = await shell(`PATH=${folder} XDG_CACHE_HOME=${folder} rewrap start`, folder);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^rewrap: Rewrap needs Redis .* install redis.*\n$/)]);
});
