import type { SiteSummary } from '../src/server/schemas/sites.js';
import { observable } from './observable.js';

const join = (parts: string[]): string => parts.map(encodeURIComponent).join('/');

/** The address of a view. */
export const href = (...parts: string[]): string => `#/${join(parts)}`;

/** A site may wait for the review of its own wrapper, or of its detail pages'. */
export const hrefOfReview = ({ name, detail = name, reviewPending }: SiteSummary): string =>
  href('reviews', reviewPending ? name : detail);

export function go(...parts: string[]): void {
  location.hash = href(...parts);
}

const pathOfHash = (): string => location.hash.split('?')[0];
const queryOfHash = (): URLSearchParams => new URLSearchParams(location.hash.slice(pathOfHash().length));

function readRoute(): string[] {
  const parts = pathOfHash().split('/').slice(1).filter(Boolean);
  try {
    return parts.map(decodeURIComponent);
  } catch {
    return parts;
  }
}

const hash = observable(location.hash);
addEventListener('hashchange', () => hash.set(location.hash));

export function useRoute(): string[] {
  hash.use();
  return readRoute();
}

export type Query = Partial<Record<string, string>>;

/** Changes the keys that are given, and takes out the empty ones. It adds no step to the browser's history. */
function changeQuery(changes: Query): void {
  const entries = Object.entries({ ...Object.fromEntries(queryOfHash()), ...changes });
  const query = String(new URLSearchParams(entries.filter(([, value]) => value) as string[][]));
  history.replaceState(null, '', (pathOfHash() || href()) + (query && `?${query}`));
  hash.set(location.hash);
}

/** A view's search, filters and page. They stand in its address, so that Back, a reload and a link keep them. */
export function useQuery(): [Query, (changes: Query) => void] {
  hash.use();
  return [Object.fromEntries(queryOfHash()), changeQuery];
}
