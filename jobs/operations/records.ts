import type { ExportOptions, Operations } from './operations.js';
import { recordsFormat } from './records-output.js';
import { InputError } from '../../src/engine/page/input-error.js';
import type { RedisClient } from '../../src/store/connect.js';
import { readHistory, searchHistories } from '../../src/store/changes.js';
import { readLastSeen } from '../../src/store/last-seen.js';
import { parseGroup, scanGroups } from '../../src/store/records.js';
import { readStatus } from '../../src/store/site-status.js';
import { writeSnapshot } from '../../src/store/snapshot.js';
import { forgetPassedGroups, makeRoomForSnapshot } from '../../src/store/trim-streams.js';
import type { Fields } from '../../src/engine/values/fields.js';
import type { Context } from '../context.js';
import { findSite, liveSites, partsOf, publishedName, siteNotFound, type Site } from '../site.js';
import { findRecords } from './find-records.js';
import { requireTopic } from './topics.js';

async function* exportText(
  redis: RedisClient,
  sites: Site[],
  fields: Fields,
  { format, spreadsheet, seen }: ExportOptions,
): AsyncGenerator<string> {
  // No field's name can begin with `_`, so these columns clash with none.
  const text = { type: 'text' } as const;
  const csv = recordsFormat(
    'csv',
    { _site: text, _key: text, ...fields, _at: text, _stale: { ...text, many: true }, ...(seen && { _seen: text }) },
    spreadsheet,
  );
  if (format === 'csv') yield csv.header;
  for (const site of sites) {
    for await (const groups of scanGroups(redis, site)) {
      const records = [...groups.values()].flatMap(parseGroup);
      const times = await readLastSeen(redis, site, records);
      yield format === 'csv'
        ? csv.rows(
            records.map(({ key, data, at, stale = [] }, index) => ({
              ...data,
              _site: publishedName(site),
              _key: key,
              _at: at,
              _stale: stale,
              _seen: times[index],
            })),
          )
        : records
            .map(
              (record, index) => `${JSON.stringify({ site: publishedName(site), ...record, seenAt: times[index] })}\n`,
            )
            .join('');
    }
  }
}

export function recordOperations(
  context: Context,
): Pick<Operations, 'records' | 'history' | 'changesOfRun' | 'export' | 'snapshot'> {
  const { redis } = context;

  /** The records of a removed site can still be read. */
  async function siteWithRecords(name: string, topic?: string): Promise<Site> {
    const site = await findSite(redis, name);
    if (!site) throw siteNotFound(name);
    if (topic === undefined || site.topic === topic) return site.list ?? site;
    throw new InputError('site-not-found', `${name} is a site of "${site.topic}", not of "${topic}".`);
  }

  async function chosenSites(topic: string, name: string | undefined): Promise<Site[]> {
    if (name !== undefined) return partsOf(redis, await siteWithRecords(name, topic));
    await requireTopic(context, topic);
    return (await liveSites(redis, topic)).filter(({ shadow }) => !shadow);
  }

  return {
    records: async (name, query) => findRecords(redis, await siteWithRecords(name), query),

    async history(name, key) {
      const parts = await partsOf(redis, await siteWithRecords(name));
      const changes = (await Promise.all(parts.map((part) => readHistory(redis, part, key)))).flat();
      if (changes.length === 0)
        throw new InputError('record-not-found', `${name} has no record with the key "${key}".`);
      return changes;
    },

    changesOfRun: async (name, id) =>
      searchHistories(redis, await siteWithRecords(name), (history) => history.filter(({ run }) => run === id)),

    async export(topic, options) {
      const sites = await chosenSites(topic, options.site);
      const fields = sites[0]?.recordFields ?? (await requireTopic(context, topic)).settings.fields;
      return exportText(redis, sites, fields, options);
    },

    async snapshot(topic, name) {
      const sites = await chosenSites(topic, name);
      if (sites.some(({ shadow }) => shadow))
        throw new InputError('conflict', `${name} runs in shadow, and publishes nothing.`);
      // A consumer replaces all that it has of a site, so the snapshot of one shop is that of them all.
      const names = new Set(sites.map(publishedName));
      const wholes = await Promise.all([...names].map((each) => chosenSites(topic, each)));
      const statuses = await Promise.all(wholes.flat().map((site) => readStatus(redis, site)));
      await makeRoomForSnapshot(
        redis,
        topic,
        statuses.reduce((sum, status) => sum + status.records, 0),
      );
      let records = 0;
      for (const parts of wholes) records += await writeSnapshot(redis, ...parts);
      if (name === undefined) await forgetPassedGroups(redis, topic);
      return { sites: names.size, records };
    },
  };
}
