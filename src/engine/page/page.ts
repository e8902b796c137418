/** A fetched page. `url` is the final address, after redirects. */
export interface Page {
  url: string;
  html: string;
  status?: number;
  /** Names in lower case. */
  headers?: Record<string, string>;
}

export interface PageLimits {
  maxPageBytes: number;
  maxNesting: number;
  maxPageRecords: number;
}

export const DEFAULT_PAGE_LIMITS: PageLimits = {
  maxPageBytes: 20 * 1024 * 1024,
  maxNesting: 1000,
  maxPageRecords: 50_000,
};
