import { Redis } from 'ioredis';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** A real Redis server of the test's own. `args` are further settings, such as `['--appendonly', 'yes']`. */
export async function startRedis(args: string[] = []) {
  const port = await freePort();
  const folder = mkdtempSync(join(tmpdir(), 'rewrap-redis-'));
  const settings = ['--bind', '127.0.0.1', '--port', String(port), '--save', '', '--dir', folder, ...args];
  const launch = async () => {
    const child = spawn('redis-server', settings, { stdio: 'ignore' });
    await once(child, 'spawn');
    return child;
  };
  let server = await launch();
  const client = new Redis(port, '127.0.0.1', { maxRetriesPerRequest: null, retryStrategy: () => 20 });
  client.on('error', () => {});
  await client.ping();

  async function kill() {
    if (server.kill('SIGKILL')) await once(server, 'exit');
  }
  return {
    url: `redis://127.0.0.1:${port}`,
    port,
    client,
    kill,
    /** Kills the server if it runs, and starts it again on the same port and folder. */
    async restart() {
      await kill();
      server = await launch();
      await client.ping();
    },
    async stop() {
      client.disconnect();
      await kill();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

export type TestRedis = Awaited<ReturnType<typeof startRedis>>;
