import { InputError } from '../engine/page/input-error.js';
import { fromItem, readBackupFile, type Line } from './backup-file.js';
import { scanOwnKeys } from './backup.js';
import { DAEMON_CLIENT, primaries, type RedisClient } from './connect.js';
import { RESTORING } from './format.js';
import { FORMAT_KEY } from './keys.js';

type KeyLine = Extract<Line, { type: 'key' }>;

const WRITES = { string: 'set', hash: 'hset', list: 'rpush', set: 'sadd', zset: 'zadd' };

/** Reads the whole file before it changes anything. Returns the time at which the backup was made. */
export async function restore(redis: RedisClient, file: string, { replace = false } = {}): Promise<string> {
  let heading = { format: 0, at: '' };
  for await (const line of readBackupFile(file)) if (line.type === 'rewrap-backup') heading = line;

  for (const server of primaries(redis)) {
    const own = new RegExp(` name=${DAEMON_CLIENT} .* db=${server.options.db ?? 0} `);
    if (own.test((await server.client('LIST')) as string)) {
      throw new InputError('conflict', 'A daemon is using this Redis. Stop every daemon, and then restore.');
    }
  }
  if (!replace && (await redis.exists(FORMAT_KEY))) {
    throw new InputError(
      'conflict',
      "This Redis holds Rewrap's data already. To delete that and restore, add --replace.",
    );
  }

  await redis.set(FORMAT_KEY, RESTORING);
  for await (const keys of scanOwnKeys(redis)) {
    await Promise.all(keys.filter((key) => key !== FORMAT_KEY).map((key) => redis.unlink(key)));
  }
  let current: KeyLine | undefined;
  for await (const line of readBackupFile(file)) {
    if (line.type === 'key') await redis.unlink((current = line).key);
    else if (line.type === 'items') await writeItems(redis, current!, line.items.map(fromItem));
    else if (line.type === 'group') await redis.xgroup('CREATE', line.stream, line.name, line.after, 'MKSTREAM');
    else if (line.type === 'entries')
      await Promise.all(line.entries.map(([id, fields]) => redis.xadd(line.stream, id, ...fields)));
  }
  await redis.set(FORMAT_KEY, heading.format);
  return heading.at;
}

async function writeItems(
  redis: RedisClient,
  { key, holds, ttlMs }: KeyLine,
  items: (string | Buffer)[],
): Promise<void> {
  // A sorted set is read as member and score, and written as score and member.
  await redis.call(WRITES[holds as keyof typeof WRITES], [key, ...(holds === 'zset' ? items.reverse() : items)]);
  if (ttlMs) await redis.pexpire(key, ttlMs);
}
