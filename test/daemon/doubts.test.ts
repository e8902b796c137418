import { expect, test } from '@jest/globals';
import { amountTag, euros, plant, priceBox, type Plant } from '../support/nursery.js';
import { told, useJobs } from './nursery-rig.js';

const addNursery = useJobs();

/** Words that no vocabulary has, and an amount that could as well be a sale price. */
const withDeposit = (ids: number[]) => (each: Plant) =>
  ids.includes(each.id)
    ? `<em class="bedrag knip">${euros(each.price / 2)} vooraf te knippen</em> ${priceBox(each)}`
    : undefined;

test('a value in doubt keeps its last one while the rest flows, and one answer releases it for good', async () => {
  const site = await addNursery();
  const { shop } = site;
  shop.faults.box = withDeposit([4, 12, 20]);
  Object.assign(shop.plants[3], { price: 30, name: 'Dubbele Anjer' });
  shop.plants[0].price = 11;
  const entries = await site.harvest(2);
  expect(told(entries)).toEqual(['changed 1 11', `changed 4 ${plant(4).price}`]);
  expect(entries.find(({ stale }) => stale)).toMatchObject({ data: { name: 'Dubbele Anjer' }, stale: ['price'] });

  const [doubt, ...others] = await site.doubts();
  expect([others, await site.firing(), await site.warnings()]).toEqual([[], ['doubt'], ['doubtful-values']]);
  expect(doubt).toMatchObject({
    field: 'price',
    records: 3,
    card: expect.stringContaining('vooraf'),
    last: { currency: 'EUR' },
  });
  await expect(site.operations.answerDoubt(site.name, doubt.id, 'other')).rejects.toThrow('none of the choices');
  await site.operations.answerDoubt(site.name, doubt.id, doubt.choices[1].answer);
  expect(await site.news()).toMatchObject([{ op: 'changed', cause: 'site', data: { price: { amount: 30 } } }]);

  shop.faults.box = withDeposit([7]);
  shop.plants[6].price = 64;
  expect([told(await site.harvest()), await site.firing()]).toEqual([['changed 7 64'], []]);
  await expect(site.operations.answerDoubt(site.name, doubt.id, 'none')).rejects.toThrow('has no doubt');
});

test('own pages settle a doubt in the same run, with a few requests and no question', async () => {
  const site = await addNursery({ ownPrices: true });
  const ids = [4, 9, 12, 13, 15, 20, 21];
  site.shop.faults.box = withDeposit(ids);
  site.shop.plants[20].price = 30;
  site.shop.requests.length = 0;
  expect([told(await site.harvest()), await site.firing()]).toEqual([['changed 21 30'], []]);
  expect(site.shop.paths().filter((path) => path.startsWith('/plant/'))).toHaveLength(6);
});

test('a repair of the field settles a shape that all plants have, but never takes a price that a lower one may have replaced', async () => {
  const site = await addNursery();
  const { shop } = site;
  shop.faults.box = (each) => `<em class="bedrag knip">${euros(1 + (each.id % 3))} knipgeld</em> ${priceBox(each)}`;
  shop.plants[2].price = 30;
  expect([told(await site.harvest()), await site.firing()]).toEqual([['changed 3 30'], []]);
  shop.faults.box = ({ price }) => `${amountTag(price)} <em class="bedrag x7">${euros(price - 10)} knipkaart</em>`;
  expect([await site.harvest(), await site.firing()]).toEqual([[], ['doubt']]);
});

test('a question ends with its cause, but not with a run that misses its page', async () => {
  const site = await addNursery();
  site.shop.faults.box = withDeposit([25]);
  await site.harvest();
  site.shop.faults.page = (html, number) => (number === 4 ? 403 : html);
  await site.harvest();
  expect(await site.doubts()).toHaveLength(1);
  site.shop.faults = {};
  expect([await site.harvest(), await site.firing()]).toEqual([[], []]);
});

test("a guest's prices are refused once, and are never asked about again", async () => {
  const site = await addNursery({ ownPrices: true });
  const asGuest = { account: '<a href="/aanmelden">Aanmelden</a>', box: ({ price }: Plant) => amountTag(price + 9) };
  site.shop.faults = asGuest;
  expect(await site.harvest()).toEqual([]);
  const [doubt, ...others] = await site.doubts();
  expect([doubt.records, others]).toEqual([26, []]);
  await site.operations.answerDoubt(site.name, doubt.id, 'none');
  expect([await site.news(), await site.doubts(), await site.warnings()]).toEqual([[], [], ['refused-values']]);
  site.shop.faults = {};
  site.shop.plants[0].price = 11;
  expect(told(await site.harvest())).toEqual(['changed 1 11']);
});

test('a field under ignore raises no alarm, whatever becomes of it', async () => {
  const site = await addNursery({}, () => ({ ignore: ['price'] }));
  for (const box of [withDeposit([4, 12]), () => 'op aanvraag', ({ price }: Plant) => amountTag(price * 100)]) {
    site.shop.faults.box = box;
    expect([await site.harvest(), await site.firing(), await site.warnings()]).toEqual([[], [], []]);
  }
});
