import { load } from 'cheerio';
import { classifyPage } from '../../src/engine/trust/pages/page-state.js';

function classify(title, body, response = {}) {
  const html = `<html><head><title>${title}</title></head><body>${body}</body></html>`;
  const $ = load(html.replaceAll('<', ' <'));
  $('script, noscript').remove();
  const found = classifyPage({ url: 'https://shop.example/', html, ...response }, { title, text: $('body').text() });
  return found && `${found.state} ${found.reason.code}`;
}

const MENU = `<nav>${'<a>Garden tools and outdoor furniture</a>'.repeat(30)}</nav>`;
const PRICED = '<li>Trowel $8.50</li><li>Rake $21.00</li><li>Hose $17.25</li>';
const UNPRICED = '<li>Notes on pruning old apple trees, by Ida Marsh, with a chapter on grafting</li>'.repeat(12);

test.each([
  ['unavailable robot-check', 'Just a moment...', '<p>Enable JavaScript and cookies to continue</p>'],
  ['unavailable robot-check', 'Shop', `${MENU}<p>Please verify you’re a human.</p>`],
  ['unavailable robot-check', 'Shop', '<p>Bitte bestätigen Sie, dass Sie kein Roboter sind.</p>'],
  ['unavailable robot-check', 'shop.example', '<iframe src="https://geo.captcha-delivery.com/captcha/"></iframe>'],
  ['unavailable robot-check', 'Shop', '<form><div class="h-captcha"></div><button>Weiter</button></form>'],
  ['unavailable login-wall', 'Sign in | Shop', `${MENU}<form><input type="password"></form>`],
  ['unavailable login-wall', 'Shop', '<p>Please log in to see our prices.</p>'],
  ['unavailable login-wall', 'Shop', '<form>Name <input> Password <input type="password"> <button>Go</button></form>'],
  ['unavailable error-page', '502 Bad Gateway', '<h1>nginx</h1>'],
  ['unavailable error-page', 'Shop', `${MENU}<h1>The page you are looking for can't be found</h1>`],
  ['unavailable error-page', 'Shop', '<p>Basket: $0.00</p><h1>Something went wrong</h1><p>Free delivery over $50</p>'],
  ['unavailable error-page', 'Boutique', '<p>Site en maintenance.</p>'],
  ['unavailable needs-javascript', 'Shop', '<div id="root"></div><script src="app.js"></script>'],
  ['unavailable blank-page', '', ''],
  ['empty no-results', 'Search', `${MENU.repeat(5)}<p>No products were found matching your selection.</p>`],
  ['empty no-results', 'Search', `${MENU}<p>Your search for "x" returned 0 results</p>`],
  ['empty no-results', 'Suche', `${MENU}<p>Leider keine Treffer.</p>`],
  ['empty no-results', 'Shop', `<p>Delivery $4.95, free over $50, gift cards from $10</p><p>No products found.</p>`],
  [undefined, 'Shop', `${PRICED}<footer><div class="g-recaptcha"></div>Confirm you are not a robot</footer>`],
  [undefined, 'Library', `${UNPRICED}<footer><div class="g-recaptcha"></div>I am not a robot</footer>`],
  [undefined, 'Library', `<form>Sign in to see your loans <input type="password"></form>${UNPRICED}`],
  [undefined, 'Library', `<p>There are no items in your cart.</p>${UNPRICED}`],
  [undefined, 'Library', `<p>Showing 20 results</p>${UNPRICED}<p>There are no reviews available.</p>`],
  [undefined, 'Access Denied | Books', '<h1>Access Denied</h1><p>A thriller by Ida Marsh</p><b>$9.99</b>'],
  [undefined, 'Shop', `<li>Something Went Wrong $4.00</li>${PRICED}`],
])('%s: %s %#', (expected, title, body) => expect(classify(title, body)).toBe(expected));

test('the status and headers count whatever the body holds', () => {
  expect(classify('Shop', PRICED, { status: 503 })).toBe('unavailable http-status');
  expect(classify('Shop', PRICED, { status: 200, headers: { 'cf-mitigated': 'challenge' } })).toBe(
    'unavailable robot-check',
  );
  expect(classify('Shop', PRICED, { status: 200, headers: { server: 'cloudflare' } })).toBeUndefined();
});
