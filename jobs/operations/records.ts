import type { StoredRecord } from '../../src/changes/change.js';
import type { Operations, Paged, Paging } from './operations.js';
import { recordsFormat } from './records-output.js';
import { InputError } from '../../src/engine/page/input-error.js';
import type { RedisClient } from '../../src/store/connect.js';
import { readHistory } from '../../src/store/history.js';
import { parseGroup, scanGroups, scanStep } from '../../src/store/records.js';
import { writeSnapshot } from '../../src/store/snapshot.js';
import type { Fields } from '../../src/engine/values/fields.js';
import type { Context } from '../context.js';
import { findSite, liveSites, siteNotFound, type Site } from '../site.js';
import { requireTopic } from './topics.js';

/** The place in the walk over a site's records, and how many of that step's matches were given already. */
const CURSOR = /^(\d+)-(\d+)$/;

function holds(value: unknown, text: string): boolean {
  if (typeof value === 'object' && value !== null) return Object.values(value).some((inner) => holds(inner, text));
  return String(value).toLowerCase().includes(text);
}

async function pageOfRecords(
  redis: RedisClient,
  site: Site,
  query: Paging & { search?: string },
): Promise<Paged<StoredRecord>> {
  const { cursor = '0-0', limit } = query;
  const search = query.search?.trim().toLowerCase();
  const place = CURSOR.exec(cursor);
  if (!place) throw new InputError('bad-request', 'The cursor must be the `next` of an earlier page.', 'cursor');
  const items: StoredRecord[] = [];
  for (let [step, skip] = [place[1], Number(place[2])]; ; skip = 0) {
    const { next, groups } = await scanStep(redis, site, step);
    const matches = [...groups.values()]
      .flatMap(parseGroup)
      .filter(({ key, data }) => !search || key === search || holds(data, search));
    const taken = matches.slice(skip, skip + limit - items.length);
    items.push(...taken);
    if (skip + taken.length < matches.length) return { items, next: `${step}-${skip + taken.length}` };
    if (next === '0') return { items };
    step = next;
  }
}

async function* exportText(
  redis: RedisClient,
  sites: Site[],
  fields: Fields,
  format: 'jsonl' | 'csv',
): AsyncGenerator<string> {
  // No field's name can begin with `_`, so these columns clash with none.
  const text = { type: 'text' } as const;
  const csv = recordsFormat('csv', { _site: text, _key: text, ...fields, _at: text, _stale: { ...text, many: true } });
  if (format === 'csv') yield csv.header;
  for (const site of sites) {
    for await (const groups of scanGroups(redis, site)) {
      const records = [...groups.values()].flatMap(parseGroup);
      yield format === 'csv'
        ? csv.rows(
            records.map(({ key, data, at, stale = [] }) => ({
              ...data,
              _site: site.name,
              _key: key,
              _at: at,
              _stale: stale,
            })),
          )
        : records.map((record) => `${JSON.stringify({ site: site.name, ...record })}\n`).join('');
    }
  }
}

export function recordOperations(context: Context): Pick<Operations, 'records' | 'history' | 'export' | 'snapshot'> {
  const { redis } = context;

  /** The records of a removed site can still be read. */
  async function siteWithRecords(name: string, topic?: string): Promise<Site> {
    const site = await findSite(redis, name);
    if (!site) throw siteNotFound(name);
    if (topic === undefined || site.topic === topic) return site.list ?? site;
    throw new InputError('site-not-found', `${name} is a site of "${site.topic}", not of "${topic}".`);
  }

  async function chosenSites(topic: string, name: string | undefined): Promise<Site[]> {
    if (name !== undefined) return [await siteWithRecords(name, topic)];
    await requireTopic(context, topic);
    return (await liveSites(redis, topic)).filter(({ shadow }) => !shadow);
  }

  return {
    records: async (name, query) => pageOfRecords(redis, await siteWithRecords(name), query),

    async history(name, key) {
      const changes = await readHistory(redis, await siteWithRecords(name), key);
      if (changes.length === 0)
        throw new InputError('record-not-found', `${name} has no record with the key "${key}".`);
      return changes;
    },

    async export(topic, { format, site }) {
      const sites = await chosenSites(topic, site);
      const fields = sites[0]?.recordFields ?? (await requireTopic(context, topic)).settings.fields;
      return exportText(redis, sites, fields, format);
    },

    async snapshot(topic, name) {
      const sites = await chosenSites(topic, name);
      if (sites.some(({ shadow }) => shadow))
        throw new InputError('conflict', `${name} runs in shadow, and publishes nothing.`);
      let records = 0;
      for (const site of sites) records += await writeSnapshot(redis, site);
      return { sites: sites.length, records };
    },
  };
}
