import { expect, test } from '@jest/globals';
import { euros, plant } from '../support/nursery.js';
import { useJobs } from './nursery-rig.js';

const addNursery = useJobs();
const UNTAUGHT = { examples: undefined, repairCooldown: '1ms' };
const { name, price } = plant(7);

/** What the entries did to one plant's price, and why. */
const pricesIn = (entries: Record<string, any>[]) =>
  entries.filter(({ data }) => data.name === name).map(({ cause, data }) => [cause, data.price]);
const asPrice = expect.objectContaining({ amount: price });

test('a field of a new type is learned from the examples, and no record is without it meanwhile', async () => {
  const site = await addNursery();
  await site.configure({ price: 'text' });
  expect(pricesIn(await site.harvest())).toEqual([['schema', euros(price)]]);
  await site.configure({ price: { type: 'price', required: true } });
  expect([pricesIn(await site.harvest()), await site.firing()]).toEqual([[['schema', asPrice]], []]);
});

test.each([
  ['that the examples do not fit', { price: 'date' }, {}],
  ['with no examples', { price: 'text' }, UNTAUGHT],
])('a new type %s raises an alert and deletes nothing, and can be undone', async (_, fields, settings) => {
  const site = await addNursery();
  await site.configure(fields, settings);
  expect([await site.harvest(2), await site.firing()]).toEqual([[], ['broken']]);
  expect((await site.operations.site(site.name)).problem).toContain('price');
  await site.configure({}, settings);
  site.shop.plants[6].price = 11;
  expect(await site.harvest()).toMatchObject([{ cause: 'site', data: { name, price: { amount: 11 } } }]);
  expect(await site.firing()).toEqual([]);
});

test.each([
  ['the examples', {}],
  ['an earlier version', UNTAUGHT],
])('a field that is removed and added again comes back from %s', async (_, settings) => {
  const site = await addNursery();
  await site.configure({ price: undefined }, settings);
  expect(pricesIn(await site.harvest())).toEqual([['schema', undefined]]);
  await site.configure({}, settings);
  expect(pricesIn(await site.harvest())).toEqual([['schema', asPrice]]);
});
