import { describe, expect, test } from '@jest/globals';
import { requireSite } from '../../jobs/site.js';
import { withTurn } from '../../jobs/turn.js';
import { forgetListings } from '../../src/store/runs.js';
import { framed, plant, plants, WALL, type Faults, type Nursery } from '../support/nursery.js';
import { told, useJobs } from './nursery-rig.js';

const addNursery = useJobs();
const redirect = (location: string) => ({ status: 302, headers: { location } });
const withoutPager = (html: string) => html.replace(/<a class="verder".*?<\/a>/, '<span data-meer>Toon meer</span>');

const HIDING: Record<string, (shop: Nursery) => Faults> = {
  'rows slide': (shop) => ({ rows: (rows, number) => (number === 2 ? rows.with(0, shop.plants[7]) : rows) }),
  'a page in the middle is short': () => ({ rows: (rows, number) => (number === 2 ? rows.slice(0, 5) : rows) }),
  'the pager becomes a button': () => ({ page: (html, number) => (number === 1 ? withoutPager(html) : 404) }),
  'a queue stands in for a page': () => ({ page: (html, number) => (number === 3 ? WALL : html) }),
  'a page leads to a wall': () => ({
    page: (html, number) => (number === 4 ? redirect('/rij?terug=/planten') : html),
    intercept: ({ url }) => (url.pathname === '/rij' ? WALL : undefined),
  }),
  'the last page is cut off': () => ({
    page: (html, number) => (number === 4 ? html.slice(0, html.lastIndexOf('<article')) : html),
  }),
  'a linked page is not found': () => ({ page: (html, number) => (number === 4 ? 404 : html) }),
};

describe.each([true, false])('with a stated total: %s', (statesTotal) => {
  test.each(Object.keys(HIDING))('while %s, only a plant whose own page is gone is removed', async (fault) => {
    const site = await addNursery({ statesTotal });
    site.shop.faults = HIDING[fault](site.shop);
    expect(await site.harvest(3)).toEqual([]);
    expect(await site.lastRun()).toMatchObject({
      complete: false,
      warnings: expect.arrayContaining([expect.anything()]),
    });
    site.shop.plants[1] = plant(60);
    expect(told(await site.harvest())).toEqual([`added 60 ${plant(60).price}`, 'removed 2']);
    site.shop.faults = {};
    expect([await site.harvest(), await site.warnings(), await site.firing()]).toEqual([[], [], []]);
  });

  test('plants that are no longer listed are removed at once, though their pages stay', async () => {
    const site = await addNursery({ statesTotal });
    site.shop.drop([5, 26], true);
    site.shop.requests.length = 0;
    expect(told(await site.harvest())).toEqual(['removed 26', 'removed 5']);
    expect(site.shop.paths().filter((path) => path.startsWith('/plant/'))).toEqual([]);
  });
});

test('a linked page that stays missing keeps its alert, until a person says that its plants are gone', async () => {
  const site = await addNursery({ statesTotal: false });
  site.shop.faults = HIDING['a linked page is not found'](site.shop);
  expect(await site.harvest(8)).toEqual([]);
  expect((await site.firing()).sort()).toEqual(['doubt', 'unavailable']);
  const [doubt, ...others] = await site.doubts();
  expect([doubt.records, others]).toEqual([2, []]);
  await site.operations.answerDoubt(site.name, doubt.id, 'gone');
  expect([told(await site.news()), await site.firing()]).toEqual([['removed 25', 'removed 26'], []]);
});

test('a new plant in the run after a change of settings is no sign that the missing ones have new keys', async () => {
  const site = await addNursery();
  site.shop.plants.push(plant(60));
  site.shop.faults = { rows: (rows, number) => (number === 2 ? rows.slice(0, 6) : rows) };
  await site.configure({}, { currency: 'EUR' });
  expect(told(await site.harvest())).toEqual([`added 60 ${plant(60).price}`]);
  expect(await site.warnings()).toContain('records-kept');
});

test('a total that lags keeps an unlisted plant for a while, but not for ever', async () => {
  const site = await addNursery();
  site.shop.faults.page = (html) => html.replace('van 25', 'van 26');
  site.shop.drop([9], true);
  expect([await site.harvest(5), await site.warnings(), await site.firing()]).toEqual([[], ['records-kept'], []]);
  expect(told(await site.harvest())).toEqual(['removed 9']);
});

test('a listing that always shows a part of its total is warned of, and its usual ways hold nothing back', async () => {
  const site = await addNursery();
  const pinned = plant(70);
  site.shop.faults = {
    rows: (rows) => [...rows, pinned],
    page: (html) => html.replace(/(\d+) van \d+/, (_, last) => `${Number(last) + 1} van 426`),
  };
  await site.harvest(6);
  expect(await site.warnings()).toEqual(['short-of-total']);
  site.shop.plants[4] = plant(61);
  site.shop.unlisted.push(plant(5));
  expect(told(await site.harvest())).toEqual([`added 61 ${plant(61).price}`, 'removed 5']);
});

test('with no total, a plant that may have moved up between two requests gets a second look', async () => {
  const site = await addNursery({ statesTotal: false });
  site.shop.faults.rows = (rows, number) =>
    number === 1 ? rows : site.shop.plants.slice(8 * number - 7, 8 * number + 1);
  expect([await site.harvest(), await site.warnings()]).toEqual([[], ['records-kept']]);
  site.shop.faults = {};
  expect(await site.harvest()).toEqual([]);
  site.shop.drop([9], true);
  expect(told(await site.harvest(2))).toEqual(['removed 9']);
});

test.each([true, false])(
  'cards that a listing has no room for are not added, and a real newcomer is (total: %s)',
  async (statesTotal) => {
    const site = await addNursery({ statesTotal });
    const { shop } = site;
    let guest = 100;
    const withGuest = (html: string) => html.replace('</section>', (end) => shop.tile(plant(guest++)) + end);
    shop.faults.page = (html, number) => (number < 3 ? withGuest(html) : html);
    expect([await site.harvest(7), await site.warnings()]).toEqual([[], ['uncounted-records']]);
    shop.plants.unshift(plant(60));
    shop.drop([20]);
    expect(told(await site.harvest(7))).toEqual([`added 60 ${plant(60).price}`, 'removed 20']);
  },
);

test('a newcomer that its listing has no room for is added in time, also while no run is complete', async () => {
  const site = await addNursery({ statesTotal: false });
  const withGuest = (html: string) => html.replace('</section>', (end) => site.shop.tile(plant(60)) + end);
  site.shop.faults.page = (html, number) => (number === 1 ? withGuest(html) : number === 4 ? 403 : html);
  expect([await site.harvest(5), await site.warnings()]).toEqual([[], ['page-unavailable', 'uncounted-records']]);
  expect(told(await site.harvest())).toEqual([`added 60 ${plant(60).price}`]);
});

test('data of format 1, which knows no listings, loses nothing to a fault in its first run', async () => {
  const site = await addNursery();
  await withTurn(site.context, await requireSite(site.context.redis, site.name), 'publishing', (turn) => {
    delete turn.state.knowsListings;
    return turn.commit([forgetListings(turn.site)]);
  });
  site.shop.faults = HIDING['rows slide'](site.shop);
  expect([await site.harvest(), await site.warnings()]).toEqual([[], ['records-kept']]);
});

test('own pages prove nothing while those of listed plants are missing too', async () => {
  const site = await addNursery();
  const intercept: Faults['intercept'] = ({ path }) => (path.startsWith('/plant/') ? 404 : undefined);
  site.shop.faults = { ...HIDING['rows slide'](site.shop), intercept };
  expect(await site.harvest(2)).toEqual([]);
});

test.each([
  ['in its place', ({ path }: { path: string }) => (path === '/robots.txt' ? 404 : WALL)],
  [
    'in its own frame',
    ({ path }: { path: string }) =>
      path === '/leeftijd'
        ? framed('<p>Bent u achttien?</p><section class="kas"></section>')
        : path === '/robots.txt'
          ? 404
          : redirect('/leeftijd'),
  ],
])('allowEmpty does not remove a shop that has a wall %s', async (_, intercept) => {
  const site = await addNursery({}, () => ({ allowEmpty: true }));
  site.shop.faults = { intercept };
  expect([await site.harvest(4), await site.firing()]).toEqual([[], expect.arrayContaining(['unavailable'])]);
});

test("a plant's page that leads to another plant lends it nothing, and one that only gains a name is read", async () => {
  const examples = plants(3).map(({ id }) => ({ page: `/plant/${id}`, code: `KW${7000 + id}` }));
  const detail = { link: 'url', refresh: '1ms', fields: ['code'], examples };
  const site = await addNursery({ plants: plants(10) }, () => ({ detail }), { code: 'text' });
  expect(site.first.map(({ data }) => data.code)).toContain('KW7005');
  site.shop.unlisted.push(plant(80));
  const answers: Record<string, ReturnType<typeof redirect> | string> = {
    '/plant/5': redirect('/plant/6'),
    '/plant/7': redirect('/plant/80'),
    '/plant/4': framed(`<h1>${plant(9).name}</h1><p>Artikel <b class="code">KW7009</b></p>`),
    '/plant/10': redirect('/plant/10-xl'),
    '/plant/10-xl': framed(`<h1>${plant(10).name} XL</h1><p>Artikel <b class="code">KW7110</b></p>`),
    '/plant/8': redirect('/plant/8/vast'),
    '/plant/8/vast': framed('<h1>Papaver</h1><p>Artikel <b class="code">KW9008</b></p>'),
  };
  site.shop.faults.intercept = ({ path }) => answers[path];
  expect(await site.harvest(2)).toMatchObject([{ data: { code: 'KW9008' }, before: { code: 'KW7008' } }]);
});
