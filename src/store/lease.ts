import { randomUUID } from 'node:crypto';
import type { Activity } from '../lifecycle/state.js';
import type { RedisClient } from './connect.js';
import { siteKey, stagingKeys, type SiteId } from './keys.js';

/** One Redis command on one key of the site's slot. */
export type Write = [command: string, key: string, ...args: (string | number | Buffer)[]];

/** The right to change a site. It lasts until it is released, or until another worker takes it. */
export interface Lease {
  token: string;
  /** Aborted, with a LeaseLost, once the loss is known. */
  signal: AbortSignal;
  /** Makes all of the writes or none, and never twice. Throws LeaseLost if another worker has the site. */
  write(writes: Write[]): Promise<void>;
  /** Sends a script that begins with NUMBERED as the next write, and gives its reply. */
  numbered(send: (sequence: number) => Promise<unknown>): Promise<unknown>;
  release(): Promise<void>;
}

/** Another worker has taken the site, or Redis has forgotten a write. The work must be dropped, not continued. */
export class LeaseLost extends Error {
  override readonly name = 'LeaseLost';

  constructor(site: string) {
    super(`Other work on ${site} took over.`);
  }
}

/** How long a dead daemon keeps its sites. Safety rests on the fence, not on this time. */
const LEASE_MS = 10_000;

// A harvest gives way to any other work: what it reads with the wrapper of before is about to be out of date.
const TAKE = `
local holder = redis.call('HMGET', KEYS[1], 'token', 'activity')
if holder[1] == ARGV[1] then return false end
if holder[1] and (holder[2] ~= 'harvesting' or ARGV[2] == 'harvesting') then return holder[2] end
redis.call('HSET', KEYS[1], 'token', ARGV[1], 'activity', ARGV[2])
redis.call('PEXPIRE', KEYS[1], ARGV[3])
redis.call('HSET', KEYS[2], 'fence', ARGV[1], 'sequence', 0)
if ARGV[2] == 'harvesting' then redis.call('HINCRBY', KEYS[2], 'unfinished', 1) end
return false`;

// A lease that ran out while no one else wanted it is still good.
const RENEW = `
if redis.call('HGET', KEYS[2], 'fence') ~= ARGV[1] then return 0 end
redis.call('HSET', KEYS[1], 'token', ARGV[1], 'activity', ARGV[2])
return redis.call('PEXPIRE', KEYS[1], ARGV[3])`;

// What a failed run has staged goes too. If it has filled Redis, no later run could begin and clear it.
const RELEASE = `
if ARGV[2] == 'harvesting' then redis.call('HDEL', KEYS[2], 'unfinished') end
if redis.call('HGET', KEYS[2], 'fence') == ARGV[1] then redis.call('UNLINK', unpack(KEYS, 3)) end
if redis.call('HGET', KEYS[1], 'token') == ARGV[1] then redis.call('DEL', KEYS[1]) end`;

// Writes are numbered. The client sends one again if the connection broke before the reply, and that repeat is
// skipped. A gap means that Redis lost an acknowledged write, so what the worker knows of the site no longer holds.
// KEYS[1] is the site's status, and the first two arguments are the lease's token and the write's number.
export const NUMBERED = `
local fence = redis.call('HMGET', KEYS[1], 'fence', 'sequence')
if fence[1] ~= ARGV[1] then return false end
local isRepeat = fence[2] == ARGV[2]
if not isRepeat and tonumber(fence[2]) + 1 ~= tonumber(ARGV[2]) then return false end
redis.call('HSET', KEYS[1], 'sequence', ARGV[2])`;

const WRITE = `${NUMBERED}
if isRepeat then return 1 end
local lastEntry
for _, write in ipairs(cjson.decode(ARGV[3])) do
  write[2] = KEYS[write[2]]
  for at = 3, #write do
    if type(write[at]) == 'number' then write[at] = ARGV[3 + write[at]] end
  end
  local reply = redis.call(unpack(write))
  if write[1] == 'XADD' and string.sub(write[2], -8) == ':records' then lastEntry = reply end
end
if lastEntry then redis.call('HSET', KEYS[1], 'lastEntry', lastEntry) end
return 1`;

/**
 * The writes as one JSON argument, as the client is slow with thousands. In it a number stands for one of `keys`, or for
 * one of the buffers that follow. Lua's JSON reader refuses half a surrogate pair.
 */
function encodeWrites(writes: Write[], keys: string[]): (string | Buffer)[] {
  const buffers: Buffer[] = [];
  const encode = (part: Write[number], at: number): string | number => {
    if (at === 1) return keys.indexOf(part as string) + 1;
    return typeof part === 'object' ? buffers.push(part) : String(part).toWellFormed();
  };
  return [JSON.stringify(writes.map((write) => write.map(encode))), ...buffers];
}

/** Takes a site's lease, or tells what its holder is doing. */
export async function takeLease(
  redis: RedisClient,
  site: SiteId,
  activity: Activity,
): Promise<Lease | { busy: Activity }> {
  const token = randomUUID();
  const status = siteKey(site, 'status');
  const own = [siteKey(site, 'lease'), status, ...Object.values(stagingKeys(site))];
  const run = (script: string): Promise<unknown> => redis.eval(script, own.length, ...own, token, activity, LEASE_MS);
  const busy = (await run(TAKE)) as Activity | null;
  if (busy) return { busy };

  const loss = new AbortController();
  const renewal = setInterval(() => {
    // While Redis is away the holder's own writes wait or fail, and report it.
    run(RENEW).then(
      (held) => held || loss.abort(new LeaseLost(site.name)),
      () => {},
    );
  }, LEASE_MS / 4).unref();

  let sequence = 0;
  let lastWrite: Promise<unknown> = Promise.resolve();
  const numbered: Lease['numbered'] = (send) =>
    (lastWrite = lastWrite.then(async () => {
      const reply = await send(++sequence);
      if (reply !== null) return reply;
      loss.abort(new LeaseLost(site.name));
      throw loss.signal.reason;
    }));

  return {
    token,
    signal: loss.signal,
    numbered,
    async write(writes) {
      const keys = [...new Set([status, ...writes.map((write) => write[1])])];
      const args = encodeWrites(writes, keys);
      await numbered((number) => redis.call('EVAL', [WRITE, keys.length, ...keys, token, number, ...args]));
    },
    async release() {
      clearInterval(renewal);
      await run(RELEASE);
    },
  };
}

/** For writes that touch nothing that a lease guards, and so need not interrupt a harvest. */
export async function writeUnfenced(redis: RedisClient, writes: Write[]): Promise<void> {
  for (const [command, ...args] of writes) await redis.call(command, args);
}

/** How many of a site's harvests in a row have taken its lease and never given it back. */
export async function countDeadHarvests(redis: RedisClient, site: SiteId): Promise<number> {
  const unfinished = Number(await redis.hget(siteKey(site, 'status'), 'unfinished'));
  return unfinished > 0 && (await readActivity(redis, site)) === 'harvesting' ? unfinished - 1 : unfinished;
}

export async function forgetDeadHarvests(redis: RedisClient, site: SiteId): Promise<void> {
  await redis.hdel(siteKey(site, 'status'), 'unfinished');
}

export async function readActivity(redis: RedisClient, site: SiteId): Promise<Activity | undefined> {
  return ((await redis.hget(siteKey(site, 'lease'), 'activity')) as Activity | null) ?? undefined;
}
