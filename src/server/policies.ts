const LOCKED = "default-src 'none'; base-uri 'none'; form-action 'none'";

/** For everything but the two documents below. It also tames a stranger's SVG that is opened by its address. */
export const DEFAULT_HEADERS = {
  'content-security-policy': `${LOCKED}; frame-ancestors 'none'; sandbox`,
  'x-content-type-options': 'nosniff',
  'x-dns-prefetch-control': 'off',
  'referrer-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'cross-origin-opener-policy': 'same-origin',
  'cache-control': 'no-store',
};

export const DASHBOARD_POLICY = [
  LOCKED,
  ...['script', 'style', 'font', 'img', 'connect', 'frame'].map((kind) => `${kind}-src 'self'`),
  "frame-ancestors 'none'",
].join('; ');

/** `allow-same-origin` lets the dashboard read clicks and draw highlights. Without `allow-scripts` the page gains nothing by it. */
export const HARVESTED_PAGE_POLICY = [
  LOCKED,
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src 'self' data:",
  "frame-ancestors 'self'",
  'sandbox allow-same-origin',
].join('; ');
