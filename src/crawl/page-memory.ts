/** Where a list page leads. */
export interface Onward {
  next?: string;
  /** How `next` was made, if the page does not give it. */
  by?: 'guess' | 'cursor';
  follow?: string[];
}

/** What a list page was when it was last fetched. */
export interface RememberedPage {
  /** It held records. */
  listed: boolean;
  /** It had links to follow. */
  led?: boolean;
  next?: string;
  /** Enough to pass over the page while it stays the same. */
  copy?: PageCopy;
  /** Of a product's page: what it last showed, and in how many runs since it has not. */
  product?: ShownProduct;
  missing?: number;
}

export interface ShownProduct {
  name?: string;
  /** Its SKU or GTIN. */
  id?: string;
}

export interface PageCopy {
  /** Names all that `reading` and `onward` depend on, other than the page. */
  tag: string;
  /** After redirects. */
  url: string;
  digest: string;
  /** Headers that make a request conditional. */
  conditions: Record<string, string>;
  onward: Onward;
  reading: unknown;
}

/** A site's list pages from one run to the next. */
export interface PageMemory {
  get(url: string): Promise<RememberedPage | undefined>;
  set(url: string, page: RememberedPage): Promise<void>;
  /** Forgets all pages but these, once more than `slack` others have gathered. */
  trim(urls: Set<string>, slack: number): Promise<void>;
}

export function conditionsOf(headers: Record<string, string>): Record<string, string> {
  if (headers.etag) return { 'if-none-match': headers.etag };
  // A date counts whole seconds, so a page that changed within the second of its fetch could change again unnoticed.
  const isSettled = Date.parse(headers.date) - Date.parse(headers['last-modified']) >= 1000;
  return isSettled ? { 'if-modified-since': headers['last-modified'] } : {};
}
