import { fetchPage } from '../../src/crawl/fetch-page.js';
import { openNetwork } from '../../src/crawl/network.js';
import { ACCOUNT, loginAt, members } from '../support/members.js';
import { serve } from '../support/shop-server.js';
import { closedAfterEach, crawlIds, listOf, LOOPBACK, upTo } from './support.js';

const open = closedAfterEach();

/** Three pages. A guest who is let in sees other products. */
async function tradeShop(options?: Parameters<typeof members>[0], onPage = (_number: number) => {}) {
  const door = members(options);
  const server = await open(
    serve((request) =>
      door.answer(request, (isMember) => {
        const number = Number(request.url.searchParams.get('page') ?? 1);
        onPage(number);
        const next = number < 3 ? `<a rel="next" href="?page=${number + 1}">Next</a>` : '';
        return `<!doctype html><body>${listOf([isMember ? number : 100 + number], next)}`;
      }),
    ),
  );
  const network = await open(openNetwork());
  const site = { start: [`${server.origin}/trade`], login: loginAt(server.origin) };
  return { door, site, crawl: (own = {}) => crawlIds({ ...site, ...own }, { network }) };
}

test.each(['redirect', 'wall', 'forbid', 'list prices', 'no word'] as const)(
  'the session is kept from run to run, and begun again once it has ended (guests get: %s)',
  async (guests) => {
    const { door, crawl } = await tradeShop({ guests });
    for (const attempts of [1, 1]) {
      expect(await crawl()).toMatchObject({ ids: upTo(3), complete: true });
      expect(door.attempts).toBe(attempts);
    }
    door.sessions.clear();
    expect(await crawl()).toMatchObject({ ids: upTo(3), complete: true });
    expect(door.attempts).toBe(2);
  },
);

test('a session that ends between two pages lets no guest page through', async () => {
  const { door, crawl } = await tradeShop({ guests: 'list prices' }, (number) => number === 2 && door.sessions.clear());
  expect(await crawl()).toMatchObject({ ids: upTo(3), complete: true });
  expect(door.attempts).toBe(2);
});

test('pages that are asked for together sign in once', async () => {
  const { door, site, crawl } = await tradeShop();
  const start = upTo(3).map((page) => `${site.start[0]}?page=${page}`);
  await crawl({ start });
  door.sessions.clear();
  expect(await crawl({ start })).toMatchObject({ ids: upTo(3), complete: true });
  expect(door.attempts).toBe(2);
});

test.each([
  ['form', 'redirect'],
  ['status', 'redirect'],
  ['silence', 'redirect'],
  ['silence', 'list prices'],
] as const)(
  'a wrong password is sent once, until it is changed (answer: %s, guests get: %s)',
  async (wrong, guests) => {
    const { door, site, crawl } = await tradeShop({ wrong, guests });
    door.password = 'changed 2day';
    for (let run = 0; run < 3; run++) {
      const { ids, codes, failures } = await crawl();
      expect([ids, codes, door.attempts]).toEqual([[], ['login-refused'], 1]);
      expect(failures[0].message).not.toContain(ACCOUNT['user[secret]']);
    }
    const login = { ...site.login, form: { ...ACCOUNT, 'user[secret]': door.password } };
    expect((await crawl({ login })).ids).toEqual(upTo(3));
  },
);

test('a misnamed input is answered with the names that the form has, and nothing is sent', async () => {
  const { door, site, crawl } = await tradeShop();
  const { failures } = await crawl({ login: { ...site.login, form: { email: 'ann', password: 'secret' } } });
  expect(failures[0].message).toMatch(/inputs "user\[mail\]", "user\[secret\]", but login.form names "email"/);
  expect(door.attempts).toBe(0);
});

test('a page that repeats the password or the session is given without them', async () => {
  const { door, site } = await tradeShop();
  const { html } = await fetchPage(site.start[0], { ...LOOPBACK, ...site });
  expect(html).toContain('/product/1"');
  for (const secret of [...Object.values(ACCOUNT), ...door.sessions]) expect(html).not.toContain(secret);
});
