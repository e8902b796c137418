/** Redis cannot be used as it is. The message says what to do about it. */
export class RedisError extends Error {
  override readonly name: string = 'RedisError';
}

const ADVICE: [RegExp, string][] = [
  [
    /^OOM |OOM command not allowed/,
    'Redis is full and refuses writes. Raise its maxmemory or lower `retention`; nothing stored is lost.',
  ],
  [/MISCONF/, 'Redis cannot write to its disk and refuses writes. Free some space there; nothing stored is lost.'],
  [/READONLY/, 'This Redis is a read-only replica. Point `redis` at the primary.'],
  [/NOAUTH/, 'Redis wants a password. Put it in the URL or in `redis.password`.'],
  [/WRONGPASS|AUTH <password> called without/, 'Redis refused the user name or password.'],
  [/^MOVED |^CROSSSLOT /, 'This Redis is a node of a cluster. Set `redis: { url: ..., cluster: true }`.'],
  [/cluster support disabled/, 'This Redis is not a cluster. Remove `redis.cluster`.'],
  [/^CLUSTERDOWN /, 'The Redis Cluster is down: some of its slots have no node.'],
  [/Reached the max retries per request/, 'The connection to Redis was lost.'],
];

/** Says in plain words what a refusal by Redis means. Gives nothing for any other error. */
export function explainRedisError(error: unknown): string | undefined {
  if (error instanceof RedisError) return error.message;
  const message = String((error as Error | undefined)?.message);
  return ADVICE.find(([pattern]) => pattern.test(message))?.[1];
}
