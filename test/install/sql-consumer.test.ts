import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import pg from 'pg';
import { entryOfChange } from '../../src/store/entries.js';
import { fromRoot } from '../cli/run.js';
import { until } from '../support/daemon.js';
import { freePort, startRedis } from '../support/redis.js';

const STREAM = 'rewrap:{books}:records';
const children: ChildProcess[] = [];
const run = (script: string, args: string[], env = {}) => {
  children.push(spawn(process.execPath, [fromRoot(script), ...args], { env, stdio: 'ignore' }));
  return children.at(-1)!;
};
const redis = await startRedis();

afterAll(async () => {
  for (const child of children) child.kill('SIGKILL');
  await redis.stop();
});

test('the example keeps a table in step, also when it dies holding entries', async () => {
  const port = await freePort();
  run('node_modules/.bin/pglite-server', ['--port', String(port), '--max-connections', '5']);
  const env = { REDIS_URL: redis.url, DATABASE_URL: `postgres://postgres@127.0.0.1:${port}/postgres` };
  const database = await until('PostgreSQL', async () => {
    const client = new pg.Client(env.DATABASE_URL).on('error', () => {});
    return client.connect().then(
      () => client,
      () => undefined,
    );
  });
  const publish = (op: string, site: string, key: string, data?: object) => {
    const change = { op, cause: 'site', site, key, run: '1', at: new Date().toISOString(), url: '', wrapper: 1, data };
    return redis.client.xadd(STREAM, '*', ...entryOfChange(change as any));
  };
  async function rowsOnceRead(last: string | null) {
    await until('every entry to be acknowledged', async () => {
      const [group = []] = (await redis.client.xinfo('GROUPS', STREAM)) as unknown[][];
      return group.includes(last) && group[group.indexOf('pending') + 1] === 0;
    });
    const { rows } = await database.query({
      text: "SELECT site, key, data->>'title' FROM records ORDER BY 1, 2",
      rowMode: 'array',
    });
    return rows.map((row: string[]) => row.join(' '));
  }

  await publish('added', 'a', '1', { title: "Dune'); DROP TABLE records; --" });
  await publish('added', 'a', '2', { title: 'Emma' });
  const consumer = run('examples/sql-consumer.js', ['books'], env);
  expect(await rowsOnceRead(await publish('added', 'b', '1', { title: 'Kim' }))).toEqual([
    "a 1 Dune'); DROP TABLE records; --",
    'a 2 Emma',
    'b 1 Kim',
  ]);

  consumer.kill('SIGKILL');
  await once(consumer, 'exit');
  await publish('changed', 'a', '1', { title: 'Dune' });
  await publish('removed', 'a', '2');
  await redis.client.xreadgroup('GROUP', 'sql', 'only', 'STREAMS', STREAM, '>');
  await publish('from-a-later-release', 'a', '9', { title: 'Ignored' });
  run('examples/sql-consumer.js', ['books'], env);
  expect(await rowsOnceRead(await publish('snapshot', 'b', '2', { title: 'Beloved' }))).toEqual([
    'a 1 Dune',
    'b 1 Kim',
    'b 2 Beloved',
  ]);

  // Read again from the start, the entries leave the same history.
  await redis.client.xgroup('SETID', STREAM, 'sql', '0');
  await rowsOnceRead(await publish('snapshot', 'b', '2', { title: 'Beloved' }));
  const history = await database.query(
    "SELECT op, data->>'title' AS title FROM history WHERE site = 'a' ORDER BY key, op",
  );
  expect(history.rows).toEqual([
    { op: 'added', title: "Dune'); DROP TABLE records; --" },
    { op: 'changed', title: 'Dune' },
    { op: 'added', title: 'Emma' },
    { op: 'removed', title: null },
  ]);
  await database.end();
});
