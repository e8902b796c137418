import { afterAll, beforeAll } from '@jest/globals';
import { pino } from 'pino';
import { openContext, type Context } from '../../jobs/context.js';
import { reconcile } from '../../jobs/reconcile.js';
import { requireSite } from '../../jobs/site.js';
import { publishStaged } from '../../jobs/publish/publish.js';
import { recordRun } from '../../jobs/harvest/run.js';
import { withTurn, type Turn } from '../../jobs/turn.js';
import { digestOf } from '../../src/changes/digest.js';
import { keyReader } from '../../src/changes/record-key.js';
import { parseConfig } from '../../src/config/load.js';
import { noChanges, type Run } from '../../src/lifecycle/run.js';
import { stage } from '../../src/store/staging.js';
import { readStream } from '../support/daemon.js';
import { startRedis, type TestRedis } from '../support/redis.js';

const FIELDS = { title: 'text', price: 'price', note: 'text', url: 'url' };

export const item = (title: string, amount: number, more = {}) => ({ title, price: { amount }, ...more });

/** Sites on a real Redis with no daemon, whose runs the test supplies as ready records. */
export function useStore() {
  const store = { config: parseConfig({}), logs: [] as any[] } as {
    redis: TestRedis;
    context: Context;
    config: ReturnType<typeof parseConfig>;
    logs: any[];
  };
  let count = 0;
  beforeAll(async () => {
    store.redis = await startRedis();
    store.redis.client.setMaxListeners(0);
    const log = pino({}, { write: (line) => store.logs.push(JSON.parse(line)) });
    store.context = openContext(store.redis.client, () => store.config, log);
  });
  afterAll(async () => {
    await store.context.close();
    await store.redis.stop();
  });

  /** Replaces the configuration with one that has a new site, in a topic of the same name. */
  async function newSite(settings = {}, top = {}) {
    const name = `shop${++count}`;
    async function configure(changed = settings) {
      const sites = { [name]: { topic: name, start: ['https://shop.example/'], ...changed } };
      store.config = parseConfig({ ...top, topics: { [name]: { fields: FIELDS } }, sites });
      await reconcile(store.context);
    }
    await configure();
    const entries = () => readStream(store.redis.client, `rewrap:{${name}}:records`);
    let seen = 0;

    /** Publishes a run of these records. A record's `page` says where it was seen. */
    async function publish(
      records: any[],
      {
        complete = true,
        stale = undefined as string[] | undefined,
        afterStaging = async (_turn: Turn): Promise<unknown> => undefined,
      } = {},
    ) {
      const site = await requireSite(store.redis.client, name);
      const run = await withTurn(store.context, site, 'harvesting', async (turn) => {
        const at = new Date().toISOString();
        const keyOf = keyReader(site.key);
        const staged = records.map(({ page = 'https://shop.example/', ...data }) => ({
          ...{ group: keyOf(data)!, digest: digestOf(data) },
          sighting: { data, url: page, at },
        }));
        await stage(store.redis.client, site, turn.lease, staged);
        await afterStaging(turn);
        const run: Run = {
          ...{
            id: String(++turn.state.runs),
            at,
            durationMs: 0,
            wrapper: 1,
            outcome: 'held',
            complete,
            ...noChanges(),
          },
          ...{
            verdict: { status: 'healthy', reasons: [], stale },
            pages: 1,
            records: records.length,
            fill: {},
            warnings: [],
          },
        };
        await publishStaged(turn, run);
        await recordRun(turn, run, []);
        return run;
      });
      const fresh = (await entries()).slice(seen);
      seen += fresh.length;
      const news = fresh.map(
        ({ op, data, before }) => `${op} ${(data ?? before).title} ${(data ?? before).price?.amount}`,
      );
      return { run, fresh, news };
    }
    return { name, id: { name, topic: name }, configure, entries, publish };
  }
  return Object.assign(store, { newSite });
}
