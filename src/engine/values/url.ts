import type { Parsed } from './fields.js';

// Names such as `ref`, `source` or `sid` alone are not here: some shops identify a product by them.
const TRACKING_NAME =
  /^(?:utm_\w+|[gd]clid|gclsrc|[gw]braid|gad_\w+|srsltid|_ga|_gl|(?:fb|ms|tt|tw|y)cl(?:k?id)|igshid|mc_[ce]id|_hs(?:enc|mi)|mkt_tok|(?:pk|mtm)_\w+|spm|_trk(?:sid|parms)|p[df]_rd_\w+|ref_|_(?:pos|sid|ss|psq|fid)|phpsessid|jsessionid|aspsessionid\w*|session[-_]?id|sessid|oscsid|zenid|cfid|cftoken)(?:=|$)/i;
const SESSION_TOKEN = /^(?:sid|session|sess)=[a-z\d-]{24,}$/i;
const PATH_SESSION = /;(?:jsessionid|phpsessid|sid)=[^/?#;]*/gi;
const URL_PARTS = /^([^?#]*)(?:\?([^#]*))?(.*)$/s;
const SCHEME = /^(?:https?|ftp|file|mailto|tel|magnet):/i;

/** Drops the parameters that follow a visitor and say nothing of the resource. All else stays as it was written. */
export function withoutTracking(url: string): string {
  if (!url.includes('=')) return url;
  const [, path, query, fragment] = URL_PARTS.exec(url)!;
  const kept = query
    ?.split('&')
    .filter((parameter) => !TRACKING_NAME.test(parameter) && !SESSION_TOKEN.test(parameter));
  return path.replace(PATH_SESSION, '') + (kept?.length ? `?${kept.join('&')}` : '') + fragment;
}

/** `text` is already resolved against its page. A script or an inline image is not an address. */
export function readUrl(text: string): Parsed<string> {
  return SCHEME.test(text) && URL.canParse(text)
    ? { value: withoutTracking(text) }
    : { problem: 'is not a web address' };
}
