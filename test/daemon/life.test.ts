import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { amountTag, euros, plant, priceBox, WALL, type Faults, type Nursery, type Plant } from '../support/nursery.js';
import { useJobs } from './nursery-rig.js';

const addNursery = useJobs();
const RUNS = 200;
const SEED = Number(process.env.SEED ?? 12);

const dice = fc.sample(fc.noBias(fc.nat(9999)), { seed: SEED, numRuns: 40 * RUNS });
const below = (limit: number) => dice.pop()! % limit;
const oneOf = <Item>(items: Item[]) => items[below(items.length)];
const cents = (amount: number) => Math.round(amount * 100) / 100;
let nextId = 27;

const CHANGES: Record<string, (shop: Nursery) => unknown> = {
  nothing() {},
  'a new price': ({ plants }) => Object.assign(oneOf(plants), { price: cents(20 + below(7000) / 100), was: undefined }),
  'a price halves'({ plants }) {
    const each = oneOf(plants);
    if (each.price > 30) each.price = cents(each.price / 2);
  },
  'a sale begins'({ plants }) {
    for (const each of plants)
      if (!each.was && below(3) > 0) Object.assign(each, { was: each.price, price: cents(each.price * 0.8) });
  },
  'the sale ends'({ plants }) {
    for (const each of plants) Object.assign(each, { price: each.was ?? each.price, was: undefined });
  },
  'all prices rise'({ plants }) {
    for (const each of plants) if (!each.was) each.price = cents(each.price * 1.03);
  },
  'a new plant': ({ plants }) => plants.length < 32 && plants.splice(below(plants.length), 0, plant(nextId++)),
  'a plant is dropped': (shop) => shop.plants.length > 25 && shop.drop([oneOf(shop.plants).id], below(2) === 0),
  'a name is corrected'({ plants }) {
    const each = oneOf(plants);
    each.name = each.name.endsWith(' in pot') ? plant(each.id).name : `${each.name} in pot`;
  },
};

function onSome(shop: Nursery, box: (each: Plant) => string): Faults {
  const odd = [0, 1, 2].map(() => oneOf(shop.plants));
  return { box: (each) => (odd.includes(each) ? box(each) : undefined) };
}
const onPage = (wanted: number, answer: (html: string) => string | number): Faults => ({
  page: (html, number) => (number === wanted ? answer(html) : html),
});

const FAULTS: Record<string, (shop: Nursery) => Faults> = {
  deposit: (shop) =>
    onSome(shop, (each) => `<em class="bedrag knip">${euros(each.price / 2)} vooraf te knippen</em> ${priceBox(each)}`),
  cutting: (shop) => onSome(shop, ({ price }) => `<i>Alleen nog stekjes à</i> ${amountTag(price / 3)}`),
  guest: () => ({ account: '<a href="/aanmelden">Aanmelden</a>', box: ({ price }) => amountTag(price * 1.4) }),
  slide: (shop) => ({ rows: (rows, number) => (number === 2 ? rows.with(0, shop.plants[7]) : rows) }),
  wall: () => onPage(3, () => WALL),
  missing: () => onPage(4, () => 404),
  cut: () => onPage(2, (html) => html.slice(0, html.lastIndexOf('€') + 3)),
  button: () => ({ page: (html, number) => (number === 1 ? html.replace(/<a class="verder".*?<\/a>/, '') : 404) }),
  advert: (shop) =>
    onPage(1, (html) => {
      const advert = shop
        .tile(plant(120 + below(20)))
        .replace('"plant">', '"plant reclame"><small>Advertentie</small>');
      return html.replace('<section class="kas">', (grid) => grid + advert);
    }),
};

test(`in ${RUNS} runs of a shop's life nothing false is published, nothing is missed unsaid, and no fault asks twice`, async () => {
  const site = await addNursery();
  const { shop, operations } = site;
  shop.churn();
  const published = new Map<string, any>(site.first.map(({ key, data }) => [key, data]));
  const plantOf = ({ url }: any) => shop.plants.find(({ id }) => url.endsWith(`/${id}`));
  const asked: Record<string, Set<string>> = {};
  const met = new Set<string>();
  let [fault, runsLeft] = ['', 0];

  function follow(entries: Record<string, any>[], when: string) {
    for (const { op, key, data, before, stale } of entries) {
      const real = plantOf(data ?? before);
      expect([when, op, before, Boolean(real)]).toEqual([when, op, published.get(key), op !== 'removed']);
      if (!real) published.delete(key);
      if (!real) continue;
      const isUnpriced = stale?.includes('price') || (fault === 'cutting' && shop.faults.box!(real) && !data.price);
      const price = stale?.includes('price') ? before?.price?.amount : isUnpriced ? undefined : real.price;
      expect([when, data.name, data.price?.amount]).toEqual([when, real.name, price]);
      expect([when, { ...data, photo: 0 }]).not.toEqual([when, { ...before, photo: 0 }]);
      published.set(key, data);
    }
  }

  /** The person knows which amount is the price, and never agrees to a removal. */
  async function answer(when: string) {
    for (const { id, field, choices } of await site.doubts()) {
      (asked[fault] ??= new Set()).add(id);
      if (!field) continue;
      const right = fault === 'deposit' ? choices.at(-2)! : choices.at(-1)!;
      await operations.answerDoubt(site.name, id, right.answer);
      follow(await site.news(), `${when}, answered`);
    }
  }

  for (let run = 1; run <= RUNS; run++) {
    if (runsLeft-- === 0) {
      fault = fault ? '' : oneOf(Object.keys(FAULTS));
      [shop.faults, runsLeft] = [fault ? FAULTS[fault](shop) : {}, below(4)];
      met.add(fault);
    }
    const change = oneOf(Object.keys(CHANGES));
    CHANGES[change](shop);
    const when = `run ${run}: ${change}, ${fault || 'no fault'}`;
    follow(await site.harvest(), when);
    await answer(when);

    const { complete, warnings, verdict } = await site.lastRun();
    const hasPrice = (each?: Plant) => !(each && fault === 'cutting' && shop.faults.box!(each));
    const known = [...published.values()]
      .filter((data) => hasPrice(plantOf(data)))
      .map(({ name, price }) => `${name} ${price?.amount}`);
    const real = shop.plants.filter(hasPrice).map(({ name, price }) => `${name} ${price}`);
    const saysWhatWaits = warnings.some(({ code }) => !complete || code === 'refused-values');
    expect([when, verdict.status]).toEqual([when, expect.stringMatching(/healthy|drifting/)]);
    if (!fault || !saysWhatWaits) expect([when, known.sort()]).toEqual([when, real.sort()]);
  }
  expect([...met].sort()).toEqual(['', ...Object.keys(FAULTS)].sort());
  expect(Object.entries(asked).filter(([kind, ids]) => !kind || ids.size > 1)).toEqual([]);
}, 120_000);
