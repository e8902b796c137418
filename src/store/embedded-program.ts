export async function redisProgram(): Promise<string> {
  return 'redis-server';
}
