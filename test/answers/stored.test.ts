import { pino } from 'pino';
import { openContext } from '../../jobs/context.js';
import { createOperations } from '../../jobs/operations/create-operations.js';
import { parseConfig } from '../../src/config/load.js';
import { restore } from '../../src/store/backup-restore.js';
import { backUp } from '../../src/store/backup.js';
import { fromRoot } from '../cli/run.js';
import { startRedis } from '../support/redis.js';
import { useFiles } from './price-lists.js';

const write = useFiles();
const redis = await startRedis();
const config = parseConfig({});
const context = openContext(redis.client.setMaxListeners(0), () => config, pino({ enabled: false }));
const operations = createOperations(context);
afterAll(() => context.close().then(() => redis.stop()));

test('data of the first format tells when its records were last seen, and a link made on it outlives a backup', async () => {
  await restore(redis.client, fromRoot('test/store/formats/1.backup'));
  const [held, published] = await operations.runs('shop');
  let text = '';
  for await (const chunk of await operations.export('products', { format: 'jsonl' })) text += chunk;
  const records = text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(held.outcome).toBe('held');
  expect(records.filter(({ seenAt }) => seenAt >= published.at && seenAt < held.at)).toHaveLength(23);

  const [one, other] = records.map(({ site, key }) => ({ site, key }));
  await operations.link('products', [one, other], true);
  const backup = write('with-a-link.backup');
  await backUp(redis.client, backup);
  await restore(redis.client, backup, { replace: true });
  expect((await operations.product('products', one)).offers).toMatchObject([{ stale: true }, { stale: true }]);
});

test('a watch of a site that the file lacks is warned of', () => {
  const warningsFor = (undercuts: string) =>
    parseConfig({ topics: { products: { watch: [{ undercuts }] } }, sites: { ours: { file: 'ours.csv' } } }).warnings;
  expect([warningsFor('ours'), warningsFor('our')]).toEqual([[], [expect.stringContaining('"our" is none')]]);
});
