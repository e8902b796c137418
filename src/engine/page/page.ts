/** A fetched page. `url` is the final address, after redirects. */
export interface Page {
  url: string;
  html: string;
  status?: number;
  /** Names in lower case. */
  headers?: Record<string, string>;
  /** What its bytes were in, unless that was Unicode. Its links' queries and its forms are sent in the same. */
  encoding?: string;
  /** Its bytes were read as UTF-8, which they are not. */
  isMisread?: boolean;
}

export const misreadMessage = ({ url }: Page): string =>
  `${url} is not in UTF-8 and declares no other encoding, so its text is garbled. Set charset to its encoding, such as windows-1252.`;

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
