/** Names a site. All that is stored of it shares its topic's Redis Cluster slot, and so can change with the streams. */
export interface SiteId {
  topic: string;
  name: string;
  /** Of one shop of a site with `urls`: that site. */
  partOf?: string;
}

/** The `site` that consumers see. */
export const publishedName = (site: SiteId): string => site.partOf ?? site.name;

export const recordsStream = (topic: string): string => `rewrap:{${topic}}:records`;
export const runsStream = (topic: string): string => `rewrap:{${topic}}:runs`;
export const siteKey = (site: SiteId, suffix: string): string => `rewrap:{${site.topic}}:site:${site.name}:${suffix}`;

/** Where a run's records, their order and its pages wait for its verdict. */
export function stagingKeys(site: SiteId): { records: string; order: string; pages: string } {
  return {
    records: siteKey(site, 'staged'),
    order: siteKey(site, 'staged:order'),
    pages: siteKey(site, 'staged:pages'),
  };
}

export const FORMAT_KEY = 'rewrap:format';
export const INSPECTION_KEY = 'rewrap:inspection';
export const SITES_KEY = '{rewrap:registry}:sites';
export const TOPICS_KEY = '{rewrap:registry}:topics';
export const LOADS_KEY = '{rewrap:registry}:loads';
export const QUEUE_PREFIX = '{rewrap:jobs}';
export const UPDATES_CHANNEL = 'rewrap:updates';
/** Sessions, open pages and rehearsals. They expire, and are no part of a backup. */
export const DASHBOARD_PREFIX = 'rewrap:dashboard:';
