import type { Redis } from 'ioredis';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** A schedule that no test will see come round. */
export const RARELY = '0 0 29 2 *';

/** Waits until `probe` gives something truthy, and returns that. */
export async function until<Value>(what: string, probe: () => Value | Promise<Value>, timeoutMs = 45_000) {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(25)) {
    const value = await probe();
    if (value) return value as Exclude<Value, false | 0 | '' | null | undefined>;
  }
  throw new Error(`Timed out waiting for ${what}.`);
}

/** A stream as a consumer reads it, with the fields that hold JSON parsed. */
export async function readStream(redis: Redis, stream: string, from = '-'): Promise<Record<string, any>[]> {
  return (await redis.xrange(stream, from, '+')).map(([id, flat]) => {
    const entry: Record<string, any> = { id };
    for (let at = 0; at < flat.length; at += 2) {
      const isJson = ['data', 'before', 'stale', 'details'].includes(flat[at]);
      entry[flat[at]] = isJson ? JSON.parse(flat[at + 1]) : flat[at + 1];
    }
    return entry;
  });
}

/** The state that a consumer has after these record entries, by key. Throws on one that does not follow from it. */
export function replay(entries: Record<string, any>[]) {
  const records = new Map<string, any>();
  for (const { id, op, key, data, before } of entries) {
    const expected = op === 'snapshot' ? data : before;
    if (JSON.stringify(records.get(key)) !== JSON.stringify(expected)) {
      throw new Error(
        `Entry ${id} (${op}) expects ${JSON.stringify(expected)}, not ${JSON.stringify(records.get(key))}`,
      );
    }
    if (op === 'removed') records.delete(key);
    else records.set(key, data);
  }
  return records;
}

/** Runs `rewrap start` from the build, as a process of its own. It listens on a free port unless told otherwise. */
export async function startDaemon(config: object, env: Record<string, string> = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'rewrap-daemon-'));
  const file = join(folder, 'rewrap.yaml');
  const write = (next: object | string) =>
    writeFileSync(file, typeof next === 'string' ? next : JSON.stringify({ listen: '127.0.0.1:0', ...next }, null, 1));
  write(config);
  const options = { cwd: folder, env: { ...process.env, ...env } };
  const child = spawn(process.execPath, [MAIN, 'start'], { ...options, stdio: ['ignore', 'ignore', 'pipe'] });
  const closed = once(child, 'close');
  const logs: Record<string, any>[] = [];
  createInterface(child.stderr).on('line', (line) =>
    logs.push(line.startsWith('{') ? JSON.parse(line) : { msg: line }),
  );

  async function logged(pattern: RegExp, from = 0) {
    const find = () => logs.slice(from).find(({ msg }) => pattern.test(msg));
    await until(`the log line ${pattern}`, () => find() ?? child.stderr.closed);
    if (find()) return find()!;
    const [code] = await closed;
    throw new Error(`The daemon exited with ${code}:\n${logs.map(({ msg }) => msg).join('\n')}`);
  }

  /** Returns the exit code. */
  async function stop(signal: NodeJS.Signals = 'SIGKILL') {
    child.kill(signal);
    await closed;
    rmSync(folder, { recursive: true, force: true });
    return child.exitCode;
  }

  const running = await logged(/Rewrap is running/).catch(async (error) => {
    await stop();
    throw error;
  });
  return {
    url: running.dashboard as string,
    child,
    folder,
    logs,
    logged,
    stop,
    /** Rewrites the file and sends SIGHUP. Returns the log line that tells how it went. */
    reload(next: object | string) {
      write(next);
      const from = logs.length;
      child.kill('SIGHUP');
      return logged(/reloaded/, from);
    },
    /** Runs a command beside the daemon, on its configuration. */
    cli: (...args: string[]) =>
      new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
        execFile(process.execPath, [MAIN, ...args], options, (error, stdout, stderr) =>
          resolve({ code: Number(error?.code ?? 0), stdout, stderr }),
        );
      }),
  };
}

export type TestDaemon = Awaited<ReturnType<typeof startDaemon>>;
