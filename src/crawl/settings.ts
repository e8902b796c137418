import { DEFAULT_PAGE_LIMITS, type PageLimits } from '../engine/page/page.js';

export interface CrawlLimits extends PageLimits {
  maxRedirects: number;
  /** From sending a request to the last byte of its answer. */
  requestTimeoutMs: number;
  /** List pages a run. */
  maxPages: number;
}

export interface RenderSettings {
  /** A selector that the page must show before it is read. */
  waitFor?: string;
  /** The selector of a button to press until it is gone. */
  loadMore?: string;
  /** Scroll down until nothing more arrives. */
  scroll?: boolean;
  /** The most presses and scrolls on one page. A page that still grows after them makes the run incomplete. */
  maxSteps?: number;
}

/** The page that shows a site's sign-in form, and what to type into it. */
export interface Login {
  url: string;
  form: Record<string, string>;
}

/** How a site's pages are asked for. */
export interface FetchSettings {
  allowPrivateNetwork?: boolean;
  /** `headers`, `cookies` and `auth` go only to the origins that the site's own settings name. */
  headers?: Record<string, string>;
  cookies?: Record<string, string>;
  auth?: { username: string; password: string };
  proxy?: string;
  login?: Login;
  /** Overrides what the server and the page declare. */
  charset?: string;
  render?: boolean | RenderSettings;
  limits?: Partial<CrawlLimits>;
}

export interface FollowSettings {
  /** Patterns over a link's path and query, in which `*` stands for any text. */
  include: string[];
  exclude?: string[];
  /** How many links away from a start page; a listing's further pages do not count. */
  depth?: number;
}

/** Which pages a site has, and how fast they may be asked for. */
export interface CrawlSettings extends FetchSettings {
  start: string[];
  /** `auto`, `none`, a selector for the next link, or a URL template with `{page}`. */
  pagination?: string;
  follow?: FollowSettings;
  sitemaps?: string[];
  /** A URL template with `{keyword}`. */
  search?: string;
  /** Keywords whose search results are harvested like any listing. */
  searchFor?: string[];
  delayMs?: number;
  concurrency?: number;
}

export const DEFAULT_CRAWL_LIMITS: CrawlLimits = {
  ...DEFAULT_PAGE_LIMITS,
  maxRedirects: 10,
  requestTimeoutMs: 30_000,
  maxPages: 1000,
};

export const DEFAULT_DELAY_MS = 1000;
export const DEFAULT_CONCURRENCY = 4;
export const DEFAULT_FOLLOW_DEPTH = 3;

/** What a list waits for, and its button for more, are not on its records' own pages. */
export const forDetailPages = (site: CrawlSettings): CrawlSettings => ({ ...site, render: Boolean(site.render) });

export function limitOf(settings: FetchSettings, name: keyof CrawlLimits): number {
  return settings.limits?.[name] ?? DEFAULT_CRAWL_LIMITS[name];
}
