import type { ApiSite, Site } from '../config/site-schema.js';
import type { Topic } from '../config/topic-schema.js';
import type { RedisClient } from './connect.js';
import { INSPECTION_KEY, LOADS_KEY, SITES_KEY, TOPICS_KEY } from './keys.js';
import { pairsOf } from './encoding.js';

interface Entry<Settings> {
  source: 'file' | 'api';
  settings: Settings;
  /** It is out of use. Its data stays until someone asks for a purge. */
  removed?: boolean;
}

export type TopicEntry = Entry<Topic>;

export interface SiteEntry extends Entry<Site> {
  /** What the API was told, before the file's defaults. They are applied anew whenever the file is read. */
  given?: ApiSite;
  /** What Rewrap found out by looking, a digest of the settings that said where to look, and the first page. */
  found?: { where: string; page: string; settings: Partial<ApiSite> };
  /** The site with `urls` that this shop was made from. */
  partOf?: string;
}

export interface Register<Item> {
  read(redis: RedisClient, name: string): Promise<Item | undefined>;
  /** In the order of their names. */
  readAll(redis: RedisClient): Promise<Map<string, Item>>;
  save(redis: RedisClient, name: string, item: Item): Promise<void>;
  /** False if the name is taken. */
  create(redis: RedisClient, name: string, item: Item): Promise<boolean>;
  delete(redis: RedisClient, name: string): Promise<void>;
}

function register<Item>(key: string): Register<Item> {
  return {
    async read(redis, name) {
      const json = await redis.hget(key, name);
      return json ? (JSON.parse(json) as Item) : undefined;
    },
    async readAll(redis) {
      const items = new Map<string, Item>();
      for await (const flat of redis.hscanStream(key, { count: 500 }) as AsyncIterable<string[]>) {
        for (const [name, json] of pairsOf(flat)) items.set(name, JSON.parse(json) as Item);
      }
      return new Map([...items].sort(([a], [b]) => (a < b ? -1 : 1)));
    },
    save: async (redis, name, item) => void (await redis.hset(key, name, JSON.stringify(item))),
    create: async (redis, name, item) => (await redis.hsetnx(key, name, JSON.stringify(item))) === 1,
    delete: async (redis, name) => void (await redis.hdel(key, name)),
  };
}

export const siteRegister = register<SiteEntry>(SITES_KEY);
export const topicRegister = register<TopicEntry>(TOPICS_KEY);

/** Numbers each loading of a configuration file, by any daemon, so that the others can tell when to look again. */
export const countLoad = (redis: RedisClient): Promise<number> => redis.incr(LOADS_KEY);
export const readLoads = (redis: RedisClient): Promise<string | null> => redis.get(LOADS_KEY);

const MINUTE_MS = 60_000;

/** One daemon a minute goes through all sites. True for the first that asks. */
export async function claimInspection(redis: RedisClient, now: number): Promise<boolean> {
  const key = `${INSPECTION_KEY}:${Math.floor(now / MINUTE_MS)}`;
  return (await redis.set(key, 1, 'PX', 2 * MINUTE_MS, 'NX')) !== null;
}
