import { useEffect, useState } from 'preact/hooks';

const join = (parts: string[]): string => parts.map(encodeURIComponent).join('/');

/** The address of a view. */
export const href = (...parts: string[]): string => `#/${join(parts)}`;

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
