import { describe, expect, test } from '@jest/globals';
import type { Answer } from '../support/shop-server.js';
import { useJobs } from './nursery-rig.js';

const addNursery = useJobs();

interface Ware {
  id: number;
  name: string;
  price: number;
}

/** How one shop words and marks up its pages. */
interface Look {
  locale: string;
  words: [string[], string[]];
  money(amount: number): string;
  row(ware: Ware, money: string, label?: string): string;
  list(rows: string): string;
  count(total: number): string;
  pager(number: number, last: number): string;
  redrawn(ware: Ware, money: string): string;
  wall: string;
  advert: string;
}

const addressOf = (number: number) => (number === 1 ? '/katalog' : `/katalog/${number}`);
const numbered = (number: number, last: number) =>
  Array.from({ length: last }, (_, at) =>
    at + 1 === number ? `<b>${number}</b>` : `<a href="${addressOf(at + 1)}">${at + 1}</a>`,
  ).join(' ');

const LOOKS: Record<string, Look> = {
  'a Japanese table': {
    locale: 'ja-JP',
    words: [
      '宇治 八女 狭山 知覧 静岡 伊勢 嬉野'.split(' '),
      '玉露 煎茶 抹茶 番茶 茎茶 粉茶 芽茶 玄米茶 焙じ茶'.split(' '),
    ],
    money: (amount) => `${amount.toLocaleString('en')}円`,
    row: ({ id, name }, money, label = '') =>
      `<tr><td>${label}<a href="/w/${id}">${name}</a></td><td class="kakaku">${money}</td></tr>`,
    list: (rows) => `<table class="ichiran"><tbody>${rows}</tbody></table>`,
    count: (total) => `<p>全${total}件</p>`,
    pager: (number, last) => `<div class="pager">${numbered(number, last)}</div>`,
    redrawn: ({ id, name }, money) => `<div class="k"><h2><a href="/w/${id}">${name}</a></h2><i>${money}</i></div>`,
    wall: '<h2>年齢確認</h2><p>あなたは二十歳以上ですか。</p><a href="/hai">はい</a> <a href="/iie">いいえ</a>',
    advert: '<small>提携店</small>',
  },
  'Estonian tiles with no total': {
    locale: 'et-EE',
    words: [
      'Tamme Kase Männi Saare Lepa Vahtra Kuuse'.split(' '),
      'laud tool riiul kapp pink kast voodi raam kandik'.split(' '),
    ],
    money: (amount) => `${(amount / 100).toFixed(2).replace('.', ',')} €`,
    row: ({ id, name }, money, label = '') =>
      `<a class="toode" href="/w/${id}">${label}<span class="nimi">${name}</span><span class="hind">${money}</span></a>`,
    list: (rows) => `<div class="tooted">${rows}</div>`,
    count: () => '',
    pager: (number, last) => (number < last ? `<p><a href="${addressOf(number + 1)}">›</a></p>` : ''),
    redrawn: ({ id, name }, money) =>
      `<section><strong>${money}</strong><h4><a href="/w/${id}">${name}</a></h4></section>`,
    wall: '<h2>Enne jätkamist</h2><p>Kasutame küpsiseid.</p><form><button>Nõustun</button></form>',
    advert: '<u>Partneri pakkumine</u>',
  },
};

describe.each(Object.keys(LOOKS))('%s', (title) => {
  const look = LOOKS[title];
  const [kinds, things] = look.words;
  const ware = (id: number): Ware => ({
    id,
    name: `${kinds[id % 7]} ${things[id % 9]} - ${id + 20}"`,
    price: 1200 + ((id * 370) % 5300),
  });
  const row = (each: Ware, label?: string) => look.row(each, look.money(each.price), label);
  const framed = (main: string) =>
    `<html lang="${look.locale}"><body><div id="pea"><a href="/">${kinds[0]}</a> <a href="/info">${things[0]}</a></div><div id="sisu">${main}</div><div id="jalus">© ${kinds[1]}</div></body></html>`;
  const pageOf = (rows: string[], number: number, total: number, pager = look.pager(number, Math.ceil(total / 6))) =>
    framed(look.count(total) + look.list(rows.join('')) + pager);
  const rowsOf = (wares: Ware[], number: number) => wares.slice(6 * number - 6, 6 * number).map((each) => row(each));

  async function addShop() {
    const shop = {
      wares: Array.from({ length: 24 }, (_, at) => ware(at + 1)),
      fault: (_number: number, _html: string): Answer => undefined,
    };
    const examples = shop.wares
      .slice(0, 3)
      .map(({ id, name, price }) => ({ name, price: look.money(price), url: `/w/${id}` }));
    function answer(path: string): Answer {
      const own = shop.wares.find(({ id }) => path === `/w/${id}`);
      if (own) return framed(`<h1>${own.name}</h1>`);
      if (path === '/sein') return look.wall;
      const number = Number(path.split('/')[2] ?? 1);
      const rows = rowsOf(shop.wares, number);
      if (!path.startsWith('/katalog') || rows.length === 0) return 404;
      const html = pageOf(rows, number, shop.wares.length);
      return shop.fault(number, html) ?? html;
    }
    const site = await addNursery(
      {},
      (nursery) => {
        nursery.faults.intercept = ({ url }) => answer(url.pathname);
        return { start: [`${nursery.origin}/katalog`], locale: look.locale, examples };
      },
      { photo: undefined },
    );
    expect(site.first).toHaveLength(24);
    return Object.assign(shop, { site });
  }

  let guest = 30;
  const all = Array.from({ length: 24 }, (_, at) => ware(at + 1));
  const FAULTS: Record<string, (number: number, html: string) => Answer> = {
    'rows slide': (number) => (number === 3 ? pageOf(rowsOf(all, 3).with(0, row(all[11])), 3, 24) : undefined),
    'the last page is a wall': (number) => (number === 4 ? look.wall : undefined),
    'the last page is a wall in the frame': (number) => (number === 4 ? framed(look.wall) : undefined),
    'a page leads to a wall': (number) => (number === 2 ? { status: 303, headers: { location: '/sein' } } : undefined),
    'every page is the first, with a button': () => pageOf(rowsOf(all, 1), 1, 24, '<button>+</button>'),
    'the last page breaks off': (number, html) =>
      number === 4
        ? `${html.slice(0, html.indexOf(row(all[21])))}<pre>Traceback (most recent call last)</pre>`
        : undefined,
    'a page loses its list': (number) => (number === 4 ? pageOf([], 4, 24) : undefined),
    'adverts stand in the list': (number) =>
      pageOf(rowsOf(all, number).toSpliced(2, 0, row(ware(guest++), look.advert)), number, 24),
  };

  test.each(Object.keys(FAULTS))('nothing is published while %s', async (fault) => {
    const shop = await addShop();
    shop.fault = FAULTS[fault];
    expect(await shop.site.harvest(4)).toEqual([]);
    shop.fault = () => undefined;
    expect([await shop.site.harvest(), await shop.site.firing()]).toEqual([[], []]);
  });

  test('dropped wares, a lost page and a new range are published with no question', async () => {
    const shop = await addShop();
    const ops = async () => (await shop.site.harvest(2)).map(({ op }) => op);
    shop.wares = shop.wares.filter(({ id }) => id !== 7 && id !== 15);
    expect(await ops()).toEqual(Array(2).fill('removed'));
    shop.wares.length = 18;
    expect(await ops()).toEqual(Array(4).fill('removed'));
    shop.wares = all.slice(0, 14).map(({ id }) => ware(id + 35));
    expect((await ops()).sort()).toEqual([...Array(14).fill('added'), ...Array(18).fill('removed')]);
    expect(await shop.site.doubts()).toEqual([]);
  });

  test('a redesign that retypes every name keeps the keys', async () => {
    const shop = await addShop();
    shop.wares[8].price = 990;
    const redrawn = (each: Ware) =>
      look.redrawn({ ...each, name: each.name.replace(' - ', ' — ').replace('"', '”') }, look.money(each.price));
    shop.fault = (number) =>
      framed(
        `<div class="uus">${shop.wares
          .slice(6 * number - 6, 6 * number)
          .map(redrawn)
          .join('')}</div>${look.pager(number, 4)}`,
      );
    const entries = await shop.site.harvest(2);
    const keys = shop.site.first.map(({ key }) => key);
    expect(entries.map(({ op, key }) => `${op} ${key}`).sort()).toEqual(keys.map((key) => `changed ${key}`).sort());
  });
});
