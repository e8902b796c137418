import type { Relink } from './rewrite-css.js';

const MAX_ASSETS = 600;
const NOTHING = 'data:,';

/** An http or https address, resolved. */
export function resolveHttp(reference: string, base: string): string | undefined {
  const url = reference.trim() ? URL.parse(reference, base) : null;
  return url && /^https?:$/.test(url.protocol) ? url.href : undefined;
}

/**
 * Replaces each address with its place in `assets`, which grows. The browser learns only these numbers, so it can ask
 * for nothing that the page did not name, and the daemon is no open proxy.
 */
export function numberAssets(assets: string[], base: string): Relink {
  return (reference) => {
    if (/^\s*(data:|#)/i.test(reference)) return reference;
    const url = resolveHttp(reference, base);
    if (!url) return NOTHING;
    const known = assets.indexOf(url);
    if (known >= 0) return String(known);
    return assets.length < MAX_ASSETS ? String(assets.push(url) - 1) : NOTHING;
  };
}
