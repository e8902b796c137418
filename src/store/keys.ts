/** Names a site. All that is stored of it shares its topic's Redis Cluster slot, and so can change with the streams. */
export interface SiteId {
  topic: string;
  name: string;
}

export const recordsStream = (topic: string): string => `rewrap:{${topic}}:records`;
export const runsStream = (topic: string): string => `rewrap:{${topic}}:runs`;
export const siteKey = (site: SiteId, suffix: string): string => `rewrap:{${site.topic}}:site:${site.name}:${suffix}`;

export const FORMAT_KEY = 'rewrap:format';
export const SITES_KEY = '{rewrap:registry}:sites';
export const TOPICS_KEY = '{rewrap:registry}:topics';
export const QUEUE_PREFIX = '{rewrap:jobs}';
export const UPDATES_CHANNEL = 'rewrap:updates';
