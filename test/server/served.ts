import { RARELY, startDaemon, until } from '../support/daemon.js';
import { startRedis } from '../support/redis.js';
import { KEYWORDS, LIST_FIELDS } from '../support/shop.js';

export const TOPICS = { products: { fields: LIST_FIELDS, keywords: KEYWORDS } };

/** A daemon on a Redis of its own, with a client of its API. */
export async function startServed(config: object = {}, env: Record<string, string> = {}) {
  const redis = await startRedis();
  const defaults = { schedule: RARELY, delayMs: 0, repairCooldown: '0s' };
  const settings = { redis: redis.url, defaults, ...config };
  let daemon = await startDaemon(settings, env).catch(async (error) => {
    await redis.stop();
    throw error;
  });

  async function call(method: string, path: string, body?: unknown, headers: Record<string, string> = {}) {
    const response = await fetch(`${daemon.url}/api/v1${path}`, {
      method,
      headers: { ...(body !== undefined && { 'content-type': 'application/json' }), ...headers },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.startsWith('application/json');
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }

  const get = async (path: string) => (await call('GET', path)).body;
  const siteWhen = (name: string, holds: (site: any) => unknown) =>
    until(`${name} to satisfy ${holds}`, async () => {
      const site = await get(`/sites/${name}`);
      return !site.error && !site.activity && holds(site) && site;
    });

  return {
    url: daemon.url,
    get daemon() {
      return daemon;
    },
    redis,
    call,
    get,
    siteWhen,
    /** Harvests the site once more, and returns it when that is done. */
    async run(name: string) {
      const before = (await get(`/sites/${name}`)).lastRun?.id;
      await call('POST', `/sites/${name}/run`);
      return siteWhen(name, (site) => site.lastRun?.id !== before);
    },
    /** The site's present records, by title. */
    records: async (name: string) =>
      byTitle((await get(`/sites/${name}/records?limit=500`)).items.map((record: any) => record.data)),
    /** Kills the daemon, and starts another at the same address. */
    async restart() {
      await daemon.stop();
      daemon = await startDaemon({ ...settings, listen: new URL(daemon.url).host }, env);
    },
    async stop() {
      await daemon.stop();
      await redis.stop();
    },
  };
}

export const byTitle = (records: any[]) => records.toSorted((a, b) => a.title.localeCompare(b.title));

export type Served = Awaited<ReturnType<typeof startServed>>;
