import type { GroupChange } from '../changes/diff-group.js';
import type { RedisClient } from './connect.js';
import { extendHistories } from './history.js';
import { publishedName, recordsStream, siteKey } from './keys.js';
import type { Lease, Write } from './lease.js';
import { setKey, setName, type RecordSet } from './records.js';
import { entryOfChange } from './stream-entry.js';

const GROWTH = { added: 1, removed: -1, changed: 0, snapshot: 0 };

/** Writes a batch of records, their histories and their stream entries in one atomic step. */
export async function writeChanges(
  redis: RedisClient,
  set: RecordSet,
  lease: Lease,
  batch: GroupChange[],
  maxHistory: number,
): Promise<void> {
  if (batch.length === 0) return;
  const recordsKey = setKey(set, 'records');
  const writes = batch.map(({ group, records }): Write => {
    return records.length > 0 ? ['HSET', recordsKey, group, JSON.stringify(records)] : ['HDEL', recordsKey, group];
  });
  const changes = batch.flatMap((group) => group.changes).map((change) => ({ ...change, site: publishedName(set) }));
  const growth = changes.reduce((sum, { op }) => sum + GROWTH[op], 0);
  const freed = changes.filter(({ op }) => op === 'removed').map(({ key }) => key);
  const stream = recordsStream(set.topic);
  const entries = set.shadow ? [] : changes.map((change): Write => ['XADD', stream, '*', ...entryOfChange(change)]);
  // Redis does not undo a script that fails half way. A stream key that someone has given another type is the one
  // failure to be expected, so the entries go first: it then stops the batch before any record has changed.
  await lease.write([
    ...entries,
    ...writes,
    ...(freed.length > 0 ? [['HDEL', setKey(set, 'moved'), ...freed] satisfies Write] : []),
    ...(changes.length > 0 ? await extendHistories(redis, set, changes, maxHistory) : []),
    ['HINCRBY', siteKey(set, 'status'), setName(set, 'records'), growth],
    // Tells what is derived from the records that they have moved on.
    ['HINCRBY', siteKey(set, 'status'), setName(set, 'revision'), 1],
  ]);
}
