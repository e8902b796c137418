import type { RecordData } from '../engine/values/fields.js';
import type { RedisClient } from './connect.js';
import { siteKey, type SiteId } from './keys.js';
import type { Lease, Write } from './lease.js';
import { dropFields } from './site-keys.js';

export interface DetailValues {
  data: RecordData;
  /** The version of the detail wrapper that read them. */
  version: number;
  /** Fields that were broken then, and whose values are not to be used. */
  stale?: string[];
  /** Some of those wait for an answer. */
  isInDoubt?: boolean;
}

/** What is known of one detail page. */
export interface StoredDetail {
  /** The last that were read well. A failure leaves them as they are. */
  values?: DetailValues;
  /** The last try failed, so `values` are stale. */
  failed: boolean;
  triedAt: number;
  /** The record's list values and the wrapper at the last try. */
  digest: string;
  tag: string;
  /** Where the link led when the page was last read well. */
  landed?: string;
  /** The page's main heading then, folded. */
  heading?: string;
  /** Headers that make the next request conditional. */
  conditions?: Record<string, string>;
}

/** A site's detail pages, by their link. */
export interface DetailStore {
  get(links: string[]): Promise<(StoredDetail | undefined)[]>;
  count(): Promise<number>;
  drop(isUnwanted: (link: string, detail: StoredDetail) => boolean): Promise<void>;
}

export function detailStore(redis: RedisClient, site: SiteId): DetailStore {
  const key = siteKey(site, 'details');
  const parse = (json: string): StoredDetail => JSON.parse(json) as StoredDetail;
  return {
    async get(links) {
      const found = links.length > 0 ? await redis.hmget(key, ...links) : [];
      return found.map((json) => (json ? parse(json) : undefined));
    },
    count: () => redis.hlen(key),
    drop: (isUnwanted) => dropFields(redis, key, (link, json) => isUnwanted(link, parse(json))),
  };
}

/** `lease` is that of the site itself, which publishes these values. */
export function saveDetails(site: SiteId, lease: Lease, details: Map<string, StoredDetail>): Promise<void> {
  const key = siteKey(site, 'details');
  return lease.write([...details].map(([link, detail]): Write => ['HSET', key, link, JSON.stringify(detail)]));
}
