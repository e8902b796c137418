import { Redis } from 'ioredis';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, openSync, closeSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { download, fromApt, fromCondaForge } from '../programs/download.js';
import { onPath } from '../programs/on-path.js';
import { RedisError } from './redis-error.js';

const INSTALL_COMMANDS = {
  brew: 'brew install redis',
  'apt-get': 'sudo apt-get install redis-server',
  dnf: 'sudo dnf install valkey',
  pacman: 'sudo pacman -S valkey',
  zypper: 'sudo zypper install redis',
  apk: 'sudo apk add redis',
};

/** The server on PATH, or else one fetched without root into the user's cache. */
export async function redisProgram(say: (news: string) => void): Promise<string> {
  if (process.platform === 'win32') {
    throw new RedisError(
      'Redis does not run on Windows itself. Use WSL, or `docker compose up`, or set `redis:` to a server.',
    );
  }
  const suppliers = [fromCondaForge('redis-server'), fromApt(['redis-tools'], '/usr/bin/redis-check-rdb')];
  const program = onPath('redis-server', 'valkey-server') ?? (await download('redis-server', suppliers, say));
  if (program) return program;
  const fallback = process.platform === 'darwin' ? INSTALL_COMMANDS.brew : INSTALL_COMMANDS['apt-get'];
  const command = Object.entries(INSTALL_COMMANDS).find(([tool]) => onPath(tool))?.[1] ?? fallback;
  throw new RedisError(`Rewrap needs Redis and could not get it. Run \`${command}\`, or set \`redis:\` to a server.`);
}

export interface EmbeddedRedis {
  socket: string;
  /** The last process to leave stops the server. */
  leave(): Promise<void>;
}

const SOCKET = 'redis.sock';
const LOG = 'redis.log';
/** The least of Linux's limit and macOS's. */
const MAX_SOCKET_PATH_BYTES = 103;
/** Each process that uses the server keeps one connection of this name, which ends when the process does. */
const USER = 'rewrap-user';
const SETTINGS = {
  port: '0',
  unixsocket: SOCKET,
  unixsocketperm: '700',
  appendonly: 'yes',
  save: '',
  'maxmemory-policy': 'noeviction',
};

/**
 * Joins the private Redis of a data folder. One that is running is reused, also when its daemon was killed; one that
 * dies is started again. Redis does not lock its folder, so starting and stopping happen under a lock.
 */
export async function joinEmbeddedRedis(dataDir: string, warn: (message: string) => void): Promise<EmbeddedRedis> {
  const folder = resolve(dataDir, 'redis');
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new RedisError(`Cannot make the data folder: ${(error as Error).message}. Choose another with \`dataDir\`.`);
  }
  const shortcut = shortWayTo(folder);
  const socket = join(shortcut.path, SOCKET);
  let leaving = false;

  async function attend(): Promise<Redis> {
    const start = async (): Promise<Redis> => startServer(await redisProgram(warn), folder, socket);
    const user = await underLock(folder, async () => (await connectAsUser(socket)) ?? start());
    return user.once('end', () => {
      if (!leaving) attending = comeBack();
    });
  }

  async function comeBack(): Promise<Redis | undefined> {
    warn('The private Redis has stopped. Starting it again.');
    while (!leaving) {
      try {
        return await attend();
      } catch (error) {
        warn((error as Error).message);
        await sleep(5000);
      }
    }
    return undefined;
  }

  let attending: Promise<Redis | undefined> = attend();
  await attending.catch((error: unknown) => {
    shortcut.remove();
    throw error;
  });

  return {
    socket,
    async leave() {
      if (leaving) return;
      leaving = true;
      const user = await attending;
      if (user?.status === 'ready') await underLock(folder, () => stopIfLast(user));
      shortcut.remove();
    },
  };
}

/** The socket always lies in the folder, where every process looks for it. A long path is reached through a link. */
function shortWayTo(folder: string): { path: string; remove(): void } {
  if (Buffer.byteLength(join(folder, SOCKET)) <= MAX_SOCKET_PATH_BYTES) return { path: folder, remove() {} };
  const parent = mkdtempSync(join(tmpdir(), 'rewrap-'));
  symlinkSync(folder, join(parent, 'r'));
  return { path: join(parent, 'r'), remove: () => rmSync(parent, { recursive: true, force: true }) };
}

async function underLock<Result>(folder: string, work: () => Promise<Result>): Promise<Result> {
  const release = await lock(folder, {
    lockfilePath: join(folder, 'lock'),
    retries: { retries: 600, factor: 1, minTimeout: 100 },
  }).catch((error: Error) => {
    throw new RedisError(`Cannot lock the data folder ${folder}: ${error.message}`);
  });
  try {
    return await work();
  } finally {
    await release();
  }
}

/** Resolves once the server has loaded its data, or with nothing if no server listens. */
async function connectAsUser(socket: string): Promise<Redis | undefined> {
  const user = new Redis({ path: socket, lazyConnect: true, retryStrategy: () => null }).on('error', () => {});
  try {
    await user.connect();
    await user.client('SETNAME', USER);
    return user;
  } catch {
    return undefined;
  }
}

async function startServer(program: string, folder: string, socket: string): Promise<Redis> {
  const log = openSync(join(folder, LOG), 'w');
  const settings = Object.entries(SETTINGS).flatMap(([name, value]) => [`--${name}`, value]);
  // In a process group of its own, Ctrl-C does not reach it while the workers still drain.
  const server = spawn(program, settings, { cwd: folder, detached: true, stdio: ['ignore', log, log] });
  closeSync(log);
  server.unref();
  await once(server, 'spawn');
  while (server.exitCode === null && server.signalCode === null) {
    const user = await connectAsUser(socket);
    if (user) return user;
    await sleep(20);
  }
  const lastWords = readFileSync(join(folder, LOG), 'utf8').trim().split('\n').at(-1);
  throw new RedisError(`The private Redis did not start: ${lastWords} (see ${join(folder, LOG)})`);
}

async function stopIfLast(user: Redis): Promise<void> {
  const clients = (await user.client('LIST')) as string;
  const last = clients.split('\n').filter((line) => line.includes(` name=${USER} `)).length === 1;
  // SHUTDOWN has no answer: the connection closes once the data is on disk.
  await (last ? user.shutdown() : user.quit()).catch(() => {});
  user.disconnect();
}
