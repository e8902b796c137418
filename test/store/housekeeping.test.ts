import { describe, expect, jest, test } from '@jest/globals';
import { execFileSync } from 'node:child_process';
import { keepHouse } from '../../jobs/housekeeping.js';
import { createOperations } from '../../jobs/operations/create-operations.js';
import { reconcile } from '../../jobs/reconcile.js';
import { checkFormat } from '../../src/store/format.js';
import { readHistory } from '../../src/store/changes.js';
import { PacedWorker } from '../../src/store/queues.js';
import { setPaused } from '../../src/store/site-status.js';
import { until } from '../support/daemon.js';
import { item, useStore } from './fixture.js';

const store = useStore();
const HOUR_MS = 3_600_000;
const overdue = async (name: string) =>
  (await store.context.alerts.firing(name)).filter(({ kind }) => kind === 'overdue');

describe('schedules', () => {
  test('keep their one overdue job through a restart', async () => {
    const site = await store.newSite({ schedule: '* * * * * *' });
    const { queues } = store.context;
    const slots = async () =>
      (await queues.of.harvest.getJobs(['delayed', 'waiting'])).filter(({ data }) => data.scheduled);
    const [{ id }] = await slots();
    const { next } = (await queues.schedules()).get(site.name)!;
    await until('the slot to pass', () => Date.now() > next! + 1000);
    await reconcile(store.context);
    expect((await slots()).map((job) => job.id)).toEqual([id]);
  });

  test('follow a change, come back after Redis lost them, and go with their site', async () => {
    const site = await store.newSite({ schedule: '0 3 * * *' });
    const { queues } = store.context;
    await site.configure({ schedule: '30 2 * * *', timezone: 'Europe/Paris' });
    const wanted = { pattern: '30 2 * * *', tz: 'Europe/Paris' };
    expect((await queues.schedules()).get(site.name)).toMatchObject(wanted);
    await store.redis.client.flushall();
    await keepHouse(store.context, Date.now());
    expect((await queues.schedules()).get(site.name)).toMatchObject(wanted);
    const other = await store.newSite();
    expect([...(await queues.schedules()).keys()]).toEqual([other.name]);
  });

  test('draw `H` once for a site', async () => {
    const { name, configure } = await store.newSite({ schedule: 'H H * * THU' });
    const pattern = async () => (await store.context.queues.schedules()).get(name)!.pattern;
    const first = await pattern();
    expect(first).toMatch(/^0 \d+ \d+ \* \* 4$/);
    await store.context.queues.unschedule(name);
    await configure();
    expect(await pattern()).toBe(first);
  });

  test('that are not kept raise `overdue`, unless the site is paused', async () => {
    const site = await store.newSite({ schedule: '0 * * * *' });
    await keepHouse(store.context, Date.now() + 2 * 60_000);
    expect(await overdue(site.name)).toEqual([]);
    await setPaused(store.redis.client, site.id, true);
    await keepHouse(store.context, Date.now() + 2 * HOUR_MS);
    expect(await overdue(site.name)).toEqual([]);
    await setPaused(store.redis.client, site.id, false);
    await keepHouse(store.context, Date.now() + 3 * HOUR_MS);
    expect(await overdue(site.name)).toHaveLength(1);
    await createOperations(store.context).pause(site.name);
    expect(await overdue(site.name)).toEqual([]);
  });

  test('are inspected once a minute, however many daemons there are', async () => {
    const now = Date.now() + 4 * HOUR_MS;
    await keepHouse(store.context, now);
    const site = await store.newSite({ schedule: '0 * * * *' });
    await keepHouse(store.context, now);
    expect(await overdue(site.name)).toEqual([]);
    await keepHouse(store.context, now + 60_000);
    expect(await overdue(site.name)).toHaveLength(1);
  });

  test.each([
    ['comes twice', '2036-10-25T12:00Z', ['2036-10-26T00:30', '2036-10-27T01:30']],
    ['is skipped', '2036-03-29T12:00Z', ['2036-03-30T01:30', '2036-03-31T00:30']],
  ])('have one slot on the day when 2:30 %s', async (_, eve, expected) => {
    const { queues } = store.context;
    const clock = jest.spyOn(Date, 'now').mockReturnValue(Date.parse(eve));
    const slots: string[] = [];
    while (slots.length < expected.length) {
      await queues.schedule('nightly', { pattern: '30 2 * * *', tz: 'Europe/Paris' });
      const next = (await queues.nextSlot('nightly'))!;
      slots.push(new Date(next).toISOString().slice(0, 16));
      clock.mockReturnValue(next + 100);
    }
    clock.mockRestore();
    expect(slots).toEqual(expected);
  });
});

describe('bounds', () => {
  const lagging = async (topic: string) => (await store.context.alerts.firing(`@${topic}`))[0]?.details.groups;
  const many = (count: number) => Array.from({ length: count }, (_, at) => item(`Item ${at}`, at));

  test('trim the stream, with an alert for a group that lost entries until a snapshot, which is kept whole', async () => {
    const site = await store.newSite({}, { retention: { recordEntries: 200 } });
    const { client } = store.redis;
    const stream = `rewrap:{${site.name}}:records`;
    const read = (group: string) => client.xreadgroup('GROUP', group, 'reader', 'NOACK', 'STREAMS', stream, '>');
    for (const group of ['quick', 'slow']) await client.xgroup('CREATE', stream, group, '0', 'MKSTREAM');
    await site.publish(many(180));
    await read('quick');
    await keepHouse(store.context, Date.now());
    expect(await lagging(site.name)).toEqual([{ stream, group: 'slow', hasLost: false }]);

    await site.publish(many(1000));
    await read('quick');
    await keepHouse(store.context, Date.now());
    expect(await client.xlen(stream)).toBeLessThan(400);
    await read('slow');
    await keepHouse(store.context, Date.now() + 5 * HOUR_MS);
    expect(await lagging(site.name)).toEqual([{ stream, group: 'slow', hasLost: true }]);

    await createOperations(store.context).snapshot(site.name);
    await keepHouse(store.context, Date.now());
    expect((await site.entries()).filter(({ op }) => op === 'snapshot')).toHaveLength(1000);
    expect(await lagging(site.name)).toBeUndefined();
  });

  test("keep a record's last changes", async () => {
    const site = await store.newSite({}, { retention: { recordHistory: 3 } });
    for (const amount of [1, 2, 3, 4, 5]) await site.publish([item('Kettle', amount)]);
    const [{ key }] = await site.entries();
    const history = await readHistory(store.redis.client, { ...site.id, shadow: false }, key);
    expect(history.map(({ data }) => data)).toEqual([3, 4, 5].map((amount) => item('Kettle', amount)));
  });
});

test('housekeeping goes on in the hour that comes twice', () => {
  const script = `
    import { mock } from 'node:test';
    import { getTasks } from 'node-cron';
    import { startHousekeeping } from './dist/jobs/housekeeping.js';
    mock.timers.enable({ apis: ['Date'], now: Date.parse('2036-10-26T00:59:30Z') });
    startHousekeeping({ log: console });
    console.log([...getTasks().values()][0].getNextRun().toISOString());
    process.exit();`;
  const options = { env: { ...process.env, TZ: 'Europe/Paris' }, input: script, encoding: 'utf8' } as const;
  const next = execFileSync(process.execPath, ['--no-warnings', '--input-type=module'], options);
  expect(next).toBe('2036-10-26T01:00:00.000Z\n');
});

test('an alert that a dead daemon was confirming is ended', async () => {
  const { alerts } = store.context;
  const now = Date.now() + 10 * HOUR_MS;
  await alerts.raise({ site: '@file', kind: 'configuration', summary: '', details: { confirmedAt: new Date(now) } });
  await keepHouse(store.context, now);
  expect(await alerts.firing('@file')).toHaveLength(1);
  await keepHouse(store.context, now + 60_000);
  expect(await alerts.firing('@file')).toEqual([]);
});

test('a worker that a full Redis refuses does not ask again at once', async () => {
  const { client } = store.redis;
  const refusals = async () => Number(/total_error_replies:(\d+)/.exec(await client.info('stats'))![1]);
  const worker = new PacedWorker('paced', async () => {}, { connection: client, runRetryDelay: 1000, autorun: false });
  await worker.on('error', () => {}).waitUntilReady();
  await client.config('SET', 'maxmemory', '1');
  const before = await refusals();
  void worker.run();
  await until('a refusal', async () => (await refusals()) > before);
  // It shares the connection, so with no pause it would be refused about once for each of these.
  for (let trips = 0; trips < 200; trips++) await client.ping();
  const count = (await refusals()) - before;
  await client.config('SET', 'maxmemory', '0');
  await worker.close();
  expect(count).toBeLessThan(30);
});

test('data of a newer format is refused by its number', async () => {
  await store.redis.client.set('rewrap:format', 3);
  await expect(checkFormat(store.redis.client)).rejects.toThrow(/format 3.*Upgrade/);
  await expect(reconcile(store.context)).rejects.toThrow(/format 3/);
});
