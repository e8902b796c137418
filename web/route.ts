import { useEffect, useState } from 'preact/hooks';
import type { SiteSummary } from '../src/server/schemas/sites.js';

const join = (parts: string[]): string => parts.map(encodeURIComponent).join('/');

/** The address of a view. */
export const href = (...parts: string[]): string => `#/${join(parts)}`;

/** A site may wait for the review of its own wrapper, or of its detail pages'. */
export const hrefOfReview = ({ name, detail = name, reviewPending }: SiteSummary): string =>
  href('reviews', reviewPending ? name : detail);

export function go(...parts: string[]): void {
  location.hash = href(...parts);
}

function readRoute(): string[] {
  const parts = location.hash.split('/').slice(1).filter(Boolean);
  try {
    return parts.map(decodeURIComponent);
  } catch {
    return parts;
  }
}

export function useRoute(): string[] {
  const [route, setRoute] = useState(readRoute);
  useEffect(() => {
    const update = (): void => setRoute(readRoute());
    addEventListener('hashchange', update);
    return () => removeEventListener('hashchange', update);
  }, []);
  return route;
}
