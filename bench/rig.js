// A real daemon with a Redis of its own and a shop on loopback, for the benchmarks that need all three.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Redis } from 'ioredis';

const MAIN = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const REPORTER = `data:text/javascript,process.on('message', () => process.send({ ...process.resourceUsage(), ...process.memoryUsage() }))`;

export const asExample = (record) => ({ ...record, url: new URL(record.url).pathname });
export const fieldsOf = (flat) =>
  Object.fromEntries(flat.flatMap((name, at) => (at % 2 ? [] : [[name, flat[at + 1]]])));

/** Prints each figure beside its limit, and fails the process if one is not under it. */
export function holdTo(limits, figures) {
  for (const [name, limit] of Object.entries(limits)) {
    const holds = figures[name] < limit;
    const figure = Number(figures[name].toFixed(3));
    console.log(`${holds ? 'ok    ' : 'FAILED'} ${name} is ${figure}, and must be under ${limit}`);
    if (!holds) process.exitCode = 1;
  }
}

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

async function startRedis(folder) {
  const probe = createServer();
  const port = await listen(probe);
  await once(probe.close(), 'close');
  const settings = ['--bind', '127.0.0.1', '--port', port, '--dir', folder, '--save', '', '--appendonly', 'yes'];
  const slowLog = ['--slowlog-log-slower-than', 1000, '--slowlog-max-len', 10_000];
  const server = spawn('redis-server', [...settings, ...slowLog], { stdio: 'ignore' });
  const client = new Redis(port, '127.0.0.1').on('error', () => {});
  await client.ping();
  return { server, client, url: `redis://127.0.0.1:${port}` };
}

/** `pageAt(url)` gives the shop's HTML, or nothing for a 404. `configure(origin)` gives the topics and sites. */
export async function startRig(pageAt, configure) {
  const folder = mkdtempSync(join(tmpdir(), 'rewrap-bench-'));
  const shop = createServer((request, response) => {
    const html = pageAt(new URL(request.url, 'http://shop'));
    response.writeHead(html ? 200 : 404, { 'content-type': 'text/html' }).end(html);
  });
  const redis = await startRedis(folder);
  const config = { redis: redis.url, listen: '127.0.0.1:0', logLevel: 'error', allowPrivateNetwork: true };
  const own = configure(`http://127.0.0.1:${await listen(shop)}`);
  writeFileSync(join(folder, 'rewrap.yaml'), JSON.stringify({ ...config, ...own }));
  const options = { cwd: folder, stdio: ['ignore', 'ignore', 'inherit', 'ipc'] };
  const daemon = spawn(process.execPath, ['--import', REPORTER, MAIN, 'start'], options);

  return {
    redis: redis.client,
    daemon,
    command: (...args) => once(spawn(process.execPath, [MAIN, ...args], { cwd: folder, stdio: 'ignore' }), 'exit'),
    /** Of the daemon, with its threads. */
    async usage() {
      daemon.send('usage');
      const [{ userCPUTime, systemCPUTime, maxRSS, rss }] = await once(daemon, 'message');
      return { cpuMs: (userCPUTime + systemCPUTime) / 1000, peakMegabytes: maxRSS / 1024, megabytes: rss / 2 ** 20 };
    },
    async redisUsage() {
      const info = await redis.client.info();
      const fact = (name) => Number(new RegExp(`^${name}:(\\S+)`, 'm').exec(info)[1]);
      return { cpuMs: (fact('used_cpu_sys') + fact('used_cpu_user')) * 1000, megabytes: fact('used_memory') / 2 ** 20 };
    },
    async stop() {
      redis.client.disconnect();
      shop.close();
      await Promise.all([daemon, redis.server].map((child) => child.kill('SIGKILL') && once(child, 'exit')));
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
