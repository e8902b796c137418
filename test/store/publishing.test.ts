import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import type { Turn } from '../../jobs/turn.js';
import type { Amendment } from '../../src/changes/amendment.js';
import { digestOf, digestOfText } from '../../src/changes/digest.js';
import { saveDetails } from '../../src/store/details.js';
import { siteKey, stagingKeys } from '../../src/store/keys.js';
import { LeaseLost } from '../../src/store/lease.js';
import { stage } from '../../src/store/staging.js';
import { readStream, replay } from '../support/daemon.js';
import { item, useStore } from './fixture.js';

const store = useStore();
const [kettle, lamp, stool, bowl] = [item('Kettle', 10), item('Lamp', 20), item('Stool', 30), item('Bowl', 40)];

describe('changes', () => {
  test('are added, changed and removed entries, and a run entry that names the last of them', async () => {
    const site = await store.newSite();
    expect((await site.publish([kettle, lamp, stool])).news).toEqual([
      'added Kettle 10',
      'added Lamp 20',
      'added Stool 30',
    ]);
    const { fresh } = await site.publish([item('Kettle', 11), lamp]);
    const common = { cause: 'site', site: site.name, run: '2', wrapper: '1', url: 'https://shop.example/' };
    expect(fresh).toMatchObject([
      { ...common, op: 'changed', data: item('Kettle', 11), before: kettle },
      { ...common, op: 'removed', before: stool },
    ]);
    expect(fresh[1]).not.toHaveProperty('data');
    await site.publish([item('Kettle', 11), lamp]);

    const runs = await readStream(store.redis.client, `rewrap:{${site.name}}:runs`);
    expect(runs[1]).toMatchObject({
      kind: 'run',
      outcome: 'published',
      changed: '1',
      removed: '1',
      lastEntry: fresh[1].id,
    });
    expect(runs[2]).toMatchObject({ run: '3', verdict: 'healthy', complete: 'true', added: '0', changed: '0' });
    expect(runs[2]).not.toHaveProperty('lastEntry');
  });

  test('do not come from another order on the page', async () => {
    const site = await store.newSite();
    await site.publish([kettle, lamp, stool]);
    expect((await site.publish([stool, kettle, lamp])).news).toEqual([]);
  });

  test('are two for 10, 20, 10, and a stream that was trimmed away re-sends nothing', async () => {
    const site = await store.newSite();
    await site.publish([kettle, lamp]);
    await store.redis.client.xtrim(`rewrap:{${site.name}}:records`, 'MAXLEN', 0);
    await site.publish([item('Kettle', 20), lamp]);
    await site.publish([kettle, lamp]);
    expect((await site.entries()).map(({ op, data }) => [op, data])).toEqual([
      ['changed', item('Kettle', 20)],
      ['changed', kettle],
    ]);
  });

  test('of an ignored field alone are not published, and ride along with the next real one', async () => {
    const site = await store.newSite({ ignore: ['note'] });
    await site.publish([item('Kettle', 10, { note: '3 viewing' })]);
    expect((await site.publish([item('Kettle', 10, { note: '7 viewing' })])).news).toEqual([]);
    const { fresh } = await site.publish([item('Kettle', 12, { note: '9 viewing' })]);
    expect(fresh).toMatchObject([{ data: { note: '9 viewing' }, before: { note: '3 viewing' } }]);
  });

  test("in a title's case alone keep the record's key", async () => {
    const site = await store.newSite();
    const [{ key }] = (await site.publish([kettle])).fresh;
    expect((await site.publish([item('KETTLE', 10)])).fresh).toMatchObject([{ op: 'changed', key }]);
  });

  test('of a title at the same address keep the key, which no newcomer of the old title then takes', async () => {
    const site = await store.newSite();
    const at = (title: string, id: number) => item(title, 5, { url: `https://shop.example/p/${id}` });
    const [{ key }] = (await site.publish([at('Teapto', 1)])).fresh;
    expect((await site.publish([at('Teapot', 1)])).fresh).toMatchObject([{ op: 'changed', key }]);
    const { fresh } = await site.publish([at('Teapot', 1), at('Teapto', 2)]);
    expect(fresh).toMatchObject([{ op: 'added', key: expect.not.stringMatching(`^${key}$`) }]);
  });

  test.each([
    ['https://a.cdn.example/i/7.jpg?v=1', 'https://b.cdn.example/i/7.jpg?tanda=x9', 0],
    ['https://cdn.example/v1700000000/7.webp', 'https://cdn.example/v1700000999/7.webp', 0],
    ['https://cdn.example/7.png?cacheid=31', 'https://cdn.example/7.png?cacheid=32', 0],
    ['https://cdn.example/7.jpg', 'https://cdn.example/8.jpg', 1],
    ['https://cdn.example/show.jpg?id=1700000000', 'https://cdn.example/show.jpg?id=1700000001', 1],
    ['https://shop.example/item?v=1', 'https://shop.example/item?v=2', 1],
  ])('from the address %s to %s are %d', async (before, after, count) => {
    const site = await store.newSite();
    await site.publish([item('Mug', 5, { note: before })]);
    expect((await site.publish([item('Mug', 5, { note: after })])).news).toHaveLength(count);
  });

  test('keep the last value of a stale field, and list it', async () => {
    const site = await store.newSite();
    await site.publish([item('Kettle', 10, { note: 'steel' }), item('Lamp', 20, { note: 'brass' })]);
    const garbled = [item('Kettle', 11, { note: 'Add to cart' }), item('Lamp', 20, { note: 'Add to cart' })];
    const { fresh } = await site.publish(garbled, { stale: ['note'] });
    expect(fresh).toMatchObject([{ op: 'changed', data: item('Kettle', 11, { note: 'steel' }), stale: ['note'] }]);
  });

  test('of a site in shadow reach no stream, and all its records are added when it goes live', async () => {
    const site = await store.newSite({ publish: false });
    expect((await site.publish([kettle, lamp])).run).toMatchObject({ outcome: 'shadow', added: 2 });
    expect(await store.redis.client.exists(`rewrap:{${site.name}}:records`, `rewrap:{${site.name}}:runs`)).toBe(0);
    await site.configure({ publish: true });
    expect((await site.publish([kettle, lamp])).news).toEqual(['added Kettle 10', 'added Lamp 20']);
  });
});

describe('removal', () => {
  test('needs a complete run', async () => {
    const site = await store.newSite();
    await site.publish([kettle, lamp, stool]);
    expect((await site.publish([kettle, item('Lamp', 21)], { complete: false })).news).toEqual(['changed Lamp 21']);
    expect((await site.publish([kettle, item('Lamp', 21)])).news).toEqual(['removed Stool 30']);
  });

  test('does not follow from staged records that Redis has forgotten', async () => {
    const site = await store.newSite();
    const { client } = store.redis;
    const [{ key: group }] = (await site.publish([stool, kettle, lamp])).fresh;
    async function stageAndFailOver({ lease }: Turn) {
      const keys = [siteKey(site.id, 'status'), stagingKeys(site.id).records, stagingKeys(site.id).order];
      const replica = await Promise.all(keys.map((key) => client.dumpBuffer(key)));
      await stage(client, site.id, lease, [{ group, digest: 'd', sighting: { data: stool, url: '', at: '' } }]);
      await Promise.all(keys.map((key, at) => client.restore(key, 0, replica[at], 'REPLACE')));
    }
    await expect(site.publish([kettle, lamp], { afterStaging: stageAndFailOver })).rejects.toThrow(LeaseLost);
    expect((await site.publish([stool, kettle, lamp])).news).toEqual([]);
  });

  test('of more than half a site needs two in a row', async () => {
    const site = await store.newSite();
    await site.publish([kettle, lamp, stool, bowl]);
    const first = await site.publish([kettle]);
    expect([first.news, first.run.warnings]).toMatchObject([[], [{ code: 'mass-loss' }]]);
    expect((await site.publish([kettle, lamp, stool, bowl])).news).toEqual([]);
    expect((await site.publish([kettle])).news).toEqual([]);
    expect((await site.publish([kettle], { complete: false })).news).toEqual([]);
    expect((await site.publish([kettle])).news.sort()).toEqual([
      'removed Bowl 40',
      'removed Lamp 20',
      'removed Stool 30',
    ]);
  });
});

describe('records that share a key', () => {
  test('are all kept, and followed by content through reordering, change and removal', async () => {
    const site = await store.newSite();
    const first = await site.publish([item('Mug', 5), item('Mug', 50), item('Mug', 500), kettle]);
    const keyOf = (amount: number) => first.fresh.find(({ data }) => data.price.amount === amount)!.key;
    expect(new Set(first.fresh.map(({ key }) => key)).size).toBe(4);
    expect(first.run.warnings).toMatchObject([{ code: 'weak-key' }]);

    expect((await site.publish([kettle, item('Mug', 500), item('Mug', 5), item('Mug', 50)])).news).toEqual([]);
    expect((await site.publish([item('Mug', 480), item('Mug', 55), kettle])).fresh).toMatchObject([
      { op: 'changed', key: keyOf(500) },
      { op: 'changed', key: keyOf(50) },
      { op: 'removed', key: keyOf(5) },
    ]);
  });

  test('are not guessed at while an incomplete run shows only some', async () => {
    const site = await store.newSite();
    await site.publish([item('Mug', 5), item('Mug', 50)]);
    expect((await site.publish([item('Mug', 20)], { complete: false })).news).toEqual([]);
  });

  test('are not removed while the field that tells them apart is stale', async () => {
    const site = await store.newSite();
    await site.publish([item('Mug', 5), item('Mug', 50), kettle, lamp]);
    const priceless = [{ title: 'Mug' }, { title: 'Mug' }, { title: 'Kettle' }];
    expect((await site.publish(priceless, { stale: ['price'] })).news).toEqual(['removed Lamp 20']);
    expect((await site.publish([item('Mug', 50), kettle])).news).toEqual(['removed Mug 5']);
  });

  test('are one if two listings show the same product', async () => {
    const site = await store.newSite();
    const listed = (page: string, note: string) => item('Mug', 5, { url: 'https://shop.example/mug', note, page });
    expect((await site.publish([kettle, listed('/b', 'Sale'), listed('/a', 'New'), kettle])).news).toHaveLength(2);
    expect((await site.publish([listed('/a', 'New'), listed('/b', 'Sale'), kettle])).news).toEqual([]);
  });

  test('at two prices in two listings are a conflict, which a run that misses one listing does not flip', async () => {
    const site = await store.newSite();
    const listed = (page: string, amount: number) => item('Mug', amount, { url: 'https://shop.example/mug', page });
    await site.publish([kettle, listed('/all', 5)]);
    const { news, run } = await site.publish([kettle, listed('/club', 4), listed('/all', 5)]);
    expect([news, run.warnings]).toMatchObject([[], [{ code: 'conflict' }]]);
    expect((await site.publish([kettle, listed('/club', 4)], { complete: false })).news).toEqual([]);
    expect((await site.publish([kettle, listed('/club', 4), listed('/all', 6)])).news).toEqual(['changed Mug 6']);
    expect((await site.publish([kettle, listed('/club', 4)])).news).toEqual(['changed Mug 4']);
  });

  test('by a pattern are one record through a change of address', async () => {
    const site = await store.newSite({ key: [{ field: 'url', pattern: '/p/(\\d+)' }] });
    await site.publish([item('Mug', 5, { url: 'https://shop.example/p/17-mug' })]);
    expect((await site.publish([item('Cup', 5, { url: 'https://shop.example/p/17-cup' })])).news).toEqual([
      'changed Cup 5',
    ]);
  });
});

describe('a correction', () => {
  const amend = (amendment: Partial<Amendment>) => async (turn: Turn) =>
    turn.state.amendments.push({ cause: 'correction', runs: 0, ...amendment });
  const causes = ({ fresh }: { fresh: any[] }) => fresh.map(({ cause }) => cause);

  test('waits for a stale field, and meanwhile explains no other', async () => {
    const site = await store.newSite();
    const stale = ['price'];
    await site.publish([kettle, lamp]);
    await site.publish([kettle, lamp], { stale, afterStaging: amend({ version: 1 }) });
    for (let run = 0; run < 3; run++) await site.publish([kettle, lamp], { stale });
    const noted = item('Lamp', 20, { note: 'brass' });
    expect(causes(await site.publish([kettle, noted], { stale }))).toEqual(['site']);
    expect(causes(await site.publish([item('Kettle', 11), noted]))).toEqual(['correction']);
    expect(causes(await site.publish([item('Kettle', 12), noted]))).toEqual(['site']);
  });

  test('waits for detail pages whose turn has not come, but not for ever for one that is dead', async () => {
    const site = await store.newSite({ detail: { link: 'url', fields: ['price'] } });
    const listed = [...'abcdef'].map((title) => ({ title, url: `https://shop.example/${title}` }));
    /** A run that reads these records' pages with the present detail wrapper, or with an older one. */
    const read = (
      records: typeof listed,
      amount: number,
      more = {},
      before = async (_turn: Turn): Promise<unknown> => 0,
    ) =>
      site.publish(listed, {
        async afterStaging(turn) {
          await before(turn);
          const tag = digestOf([undefined, turn.site.settings]);
          const values = { data: { price: { amount } }, version: 1 };
          const stored = (data: object) => ({
            values,
            failed: false,
            triedAt: 0,
            digest: digestOfText(JSON.stringify(data)),
            tag,
            ...more,
          });
          await saveDetails(site.id, turn.lease, new Map(records.map((data) => [data.url, stored(data)])));
        },
      });
    await read(listed, 1, { tag: 'older' });
    await read([listed[5]], 1, { failed: true }, amend({ fields: ['price'] }));
    for (const record of listed.slice(0, 5)) expect(causes(await read([record], 2))).toEqual(['correction']);
    for (let run = 0; run < 2; run++) await read([], 2);
    expect(causes(await read([listed[0]], 3))).toEqual(['site']);
  });
});

test('replaying the stream gives the last state, whatever runs came before', async () => {
  const record = fc.tuple(fc.constantFrom('A', 'B', 'C', 'D'), fc.integer({ min: 1, max: 4 }));
  const records = fc.uniqueArray(record, { selector: String }).map((pairs) => pairs.map((pair) => item(...pair)));
  const runs = fc.array(fc.tuple(records, fc.boolean()), { maxLength: 5 });
  const sorted = (list: Iterable<object>) => [...list].map((each) => JSON.stringify(each)).sort();
  const property = fc.asyncProperty(runs, records, async (earlier, last) => {
    const site = await store.newSite();
    for (const [shown, complete] of earlier) await site.publish(shown, { complete });
    await site.publish(last);
    await site.publish(last);
    expect(sorted(replay(await site.entries()).values())).toEqual(sorted(last));
    expect((await site.publish(last.toReversed())).news).toEqual([]);
  });
  await fc.assert(property, { seed: 4, numRuns: 25 });
});
