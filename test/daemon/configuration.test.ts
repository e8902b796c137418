import { expect, test } from '@jest/globals';
import { readLinks } from '../../src/store/offers.js';
import { RARELY, until } from '../support/daemon.js';
import { LIST_FIELDS, makeProducts, startShop } from '../support/shop.js';
import { byTitle, prices, reprice, useDaemon } from './rig.js';

const rig = useDaemon();
const causes = (entries: Record<string, any>[]) => [...new Set(entries.map(({ op, cause }) => `${op} ${cause}`))];

test('a bad file keeps the old configuration, and a reload of the same one relearns nothing', async () => {
  const site = await rig.addSite();
  const { reason } = await rig.daemon.reload({ ...rig.config, sites: {}, lissten: 'x' });
  expect(reason).toContain('lissten');
  reprice(site.shop, 41.5);
  expect(prices(await site.harvest())).toEqual(['changed site 41.5']);
  await rig.reload();
  expect(await rig.operations.versions(site.name)).toHaveLength(1);
});

test("a field added later is learned from one site's examples and adapted to the others", async () => {
  const { brand: _, ...fields } = LIST_FIELDS;
  const noBrand = (shop: any) => ({ examples: shop.examples().map(({ brand: _, ...rest }: any) => rest) });
  const teacher = await rig.addSite(noBrand, { fields, topic: 'growing' });
  const pupil = await rig.addSite(noBrand, {
    topic: 'growing',
    shop: { theme: 'tiles', products: makeProducts(24, 7) },
  });

  rig.config.topics.growing.fields = LIST_FIELDS;
  await rig.reload();
  reprice(pupil.shop, 41.5);
  expect(prices(await pupil.harvest())).toEqual(['changed site 41.5']);
  expect((await rig.daemon.cli('status')).stdout).toMatch(new RegExp(`${pupil.name} .* lacks brand`));

  teacher.settings.examples = teacher.shop.examples();
  await rig.reload();
  for (const site of [teacher, pupil]) {
    expect(causes(await site.news())).toEqual(['changed schema']);
    expect(await site.published()).toEqual(byTitle(site.shop.records()));
    expect((await site.view()).lacks).toEqual([]);
  }
});

test('a field that is dropped leaves the records with cause schema', async () => {
  const site = await rig.addSite();
  const { brand: _, ...fields } = LIST_FIELDS;
  rig.config.topics[site.topic].fields = fields;
  site.settings.examples = site.settings.examples.map(({ brand: _, ...rest }: any) => rest);
  await rig.reload();
  expect(causes(await site.harvest())).toEqual(['changed schema']);
  expect((await site.published())[0]).not.toHaveProperty('brand');
});

test('a new key publishes nothing, and each record keeps the key that consumers know', async () => {
  const site = await rig.addSite();
  site.settings.key = [{ field: 'url', pattern: '/product/(\\d+)' }];
  await rig.reload();
  expect(await site.harvest()).toEqual([]);
  const [{ title }] = site.shop.products;
  site.shop.products[0].title = 'Renamed Copper Kettle';
  const { key } = site.first.find(({ data }) => data.title === title)!;
  expect(await site.harvest()).toMatchObject([{ op: 'changed', cause: 'site', key }]);
});

test('a removed site keeps its data, goes on from it when added back, and is purged only when asked', async () => {
  const site = await rig.addSite();
  expect((await rig.daemon.cli('purge', site.name)).stderr).toContain('is in use');
  delete rig.config.sites[site.name];
  await rig.reload();
  expect((await rig.operations.records(site.name, { limit: 100 })).items).toHaveLength(24);
  await expect(rig.operations.run(site.name)).rejects.toThrow('no site');

  rig.config.sites[site.name] = site.settings;
  await rig.reload();
  expect(await site.harvest()).toEqual([]);

  const other = await rig.addSite({}, { topic: site.topic });
  const offer = ({ name, first }: typeof site, at: number) => ({ site: name, key: first[at].key });
  await rig.operations.link(site.topic, [offer(site, 0), offer(other, 1)], true);
  await rig.operations.link(site.topic, [offer(other, 2), offer(other, 3)], true);
  delete rig.config.sites[site.name];
  await rig.reload();
  await rig.operations.purgeSite(site.name);
  expect(await readLinks(rig.redis.client, site.topic)).toMatchObject([{ offers: [offer(other, 2), offer(other, 3)] }]);
  expect([await site.published(), await rig.redis.client.keys(`*:site:${site.name}:*`)]).toEqual([[], []]);
});

test("a site from the API outlives a reload, and the file's sites are read-only to it", async () => {
  const fromFile = await rig.addSite();
  await expect(rig.operations.removeSite(fromFile.name)).rejects.toMatchObject({ code: 'read-only' });
  const shop = await startShop();
  const { allowPrivateNetwork: _, ...settings } = shop.site({ topic: 'taught', schedule: RARELY });
  const site = { name: 'clicked', ...settings, newTopic: { fields: LIST_FIELDS } };
  await expect(rig.operations.createSite({ ...site, key: ['isbn'] })).rejects.toMatchObject({ field: 'key.0' });
  await rig.operations.createSite(site);
  const again = { ...site, newTopic: undefined, newFields: { colour: { type: 'text' as const } } };
  await expect(rig.operations.createSite(again)).rejects.toMatchObject({ code: 'site-exists' });
  expect((await rig.operations.topics()).find(({ name }) => name === 'taught')!.fields).not.toHaveProperty('colour');
  await until('its records', async () => (await rig.operations.site('clicked')).records === 24);

  await rig.reload();
  await rig.operations.changeSite('clicked', { schedule: '0 6 1 1 *' });
  expect((await rig.operations.site('clicked')).nextRunAt).toMatch(/-01-01T06:00/);
  await expect(rig.operations.removeTopic('taught')).rejects.toThrow('still has sites');
  await rig.operations.removeSite('clicked');
  await rig.operations.removeTopic('taught');
  await shop.close();
});
