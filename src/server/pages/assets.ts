import { string, tokenize, tokenTypes, url } from 'css-tree';

/** Gives the address under which the browser may ask for what a page refers to. */
export type Relink = (reference: string) => string;

const TAKES_ADDRESSES = /^(url|src|image|(-webkit-)?image-set)\($/i;

/** Passes every address in a style sheet or a style attribute through `relink`, and leaves the rest as it is. */
export function rewriteCss(css: string, relink: Relink): string {
  const parts: string[] = [];
  const openFunctions: string[] = [];
  let importing = false;
  tokenize(css, (type, start, end) => {
    const token = css.slice(start, end);
    const isAddress = importing || TAKES_ADDRESSES.test(openFunctions.at(-1) ?? '');
    if (type === tokenTypes.Url) parts.push(url.encode(relink(url.decode(token))));
    else if (type === tokenTypes.String && isAddress) parts.push(string.encode(relink(string.decode(token))));
    else parts.push(token);

    if (type === tokenTypes.Function || type === tokenTypes.LeftParenthesis) openFunctions.push(token);
    if (type === tokenTypes.RightParenthesis) openFunctions.pop();
    if (type !== tokenTypes.WhiteSpace && type !== tokenTypes.Comment) importing = token.toLowerCase() === '@import';
  });
  return parts.join('');
}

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
