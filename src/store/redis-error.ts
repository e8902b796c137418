/** Redis cannot be used as it is. The message says what to do about it. */
export class RedisError extends Error {
  override readonly name: string = 'RedisError';
}

/** All that a Redis user needs. The manual has the same rules. */
const ACL_RULES = '~rewrap:* ~{rewrap:* &rewrap:* +@all -@dangerous +info +client|list +client|setname';

const ADVICE: [RegExp, string][] = [
  [
    /^OOM |OOM command not allowed/,
    'Redis is full and refuses writes. Raise its maxmemory or lower `retention`; nothing stored is lost.',
  ],
  [/MISCONF/, 'Redis cannot write to its disk and refuses writes. Free some space there; nothing stored is lost.'],
  [/READONLY/, 'This Redis is a read-only replica. Point `redis` at the primary.'],
  [/NOAUTH/, 'Redis wants a password. Put it in the URL or in `redis.password`.'],
  [/WRONGPASS|AUTH <password> called without/, 'Redis refused the user name or password.'],
  // Within a script, Redis 6 and 7.0 have other words for NOPERM.
  [
    /NOPERM|The user executing the script can't|ACL failure in script/,
    `The Redis user lacks a permission. Give it these: ACL SETUSER NAME ${ACL_RULES}`,
  ],
  [/DB index is out of range/, 'This Redis has no database of the number that its URL ends in.'],
  [/^MOVED |^CROSSSLOT /, 'This Redis is a node of a cluster. Set `redis: { url: ..., cluster: true }`.'],
  [/cluster support disabled/, 'This Redis is not a cluster. Remove `redis.cluster`.'],
  [/^CLUSTERDOWN |^Too many Cluster redirections/, 'The Redis Cluster is down: some of its slots have no node.'],
  [/Reached the max retries per request/, 'The connection to Redis was lost.'],
];

/** Says in plain words what a refusal by Redis means. Gives nothing for any other error. */
export function explainRedisError(error: unknown): string | undefined {
  if (error instanceof RedisError) return error.message;
  const message = String((error as Error | undefined)?.message);
  return ADVICE.find(([pattern]) => pattern.test(message))?.[1];
}

/** The error itself, unless it is a refusal by Redis, which is put in plain words. */
export function inPlainWords(error: unknown): unknown {
  const explanation = explainRedisError(error);
  return explanation ? new RedisError(explanation) : error;
}
