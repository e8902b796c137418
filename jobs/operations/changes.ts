import { tellChange } from '../../src/answers/differences.js';
import { readMoment } from '../../src/answers/moment.js';
import { rolesOf } from '../../src/answers/roles.js';
import { changedFields } from '../../src/changes/change.js';
import { suggest } from '../../src/config/building-blocks.js';
import { InputError } from '../../src/engine/page/input-error.js';
import { readChanges, readChangesBackwards, trimmedBefore, type ChangeEntry } from '../../src/store/entries.js';
import type { Context } from '../context.js';
import { findSite } from '../site.js';
import type { ChangeFilter, ChangeOperations, Reach, ToldChange } from './answer-contract.js';
import { changesCsv } from './answers-output.js';
import { requireTopic } from './topics.js';

interface Search extends Reach {
  first: string;
  last: string;
  /** Nothing for an entry that was not asked for. */
  tell(entry: ChangeEntry): ToldChange | undefined;
}

/** Bounds the time of one request. */
const MAX_ENTRIES_A_PAGE = 50_000;

async function prepareSearch(context: Context, name: string, filter: ChangeFilter): Promise<Search> {
  const { redis } = context;
  const { site, run, field, op } = filter;
  const { settings: topic } = await requireTopic(context, name);
  const since = filter.since === undefined ? 0 : readMoment(filter.since, 'since');
  const until = filter.until === undefined ? Infinity : readMoment(filter.until, 'until');
  if (until <= since) throw new InputError('bad-request', 'until: must be later than since.', 'until');
  if (field !== undefined && !Object.hasOwn(topic.fields, field)) {
    throw new InputError(
      'bad-request',
      `field: "${name}" has no "${field}". ${suggest(field, Object.keys(topic.fields))}`,
      'field',
    );
  }
  const found = site === undefined ? undefined : await findSite(redis, site);
  if (site !== undefined && found?.topic !== name) {
    throw new InputError(
      'site-not-found',
      `"${name}" has no site "${site}". \`rewrap status\` lists the sites.`,
      'site',
    );
  }
  if (found?.partOf)
    throw new InputError('bad-request', `site: ${site} publishes as "${found.partOf}". Name that.`, 'site');

  const roles = rolesOf(topic);
  const fits = (entry: ChangeEntry): boolean =>
    entry.op !== 'snapshot' &&
    (op ?? entry.op) === entry.op &&
    (site ?? entry.site) === entry.site &&
    (run ?? entry.run) === entry.run &&
    (!field || changedFields(entry.before ?? {}, entry.data ?? {}).includes(field));
  const reach = await trimmedBefore(redis, name, context.config().retention.recordEntries);
  return {
    // An entry's id begins with the time at which it was written.
    first: String(since),
    last: until === Infinity ? '+' : String(until - 1),
    tell: (entry) => (fits(entry) ? { ...entry, ...tellChange(entry, roles, field) } : undefined),
    trimmedBefore: reach !== undefined && reach >= since ? new Date(reach).toISOString() : undefined,
  };
}

async function allChanges(
  context: Context,
  topic: string,
  filter: ChangeFilter,
): ReturnType<ChangeOperations['allChanges']> {
  const { first, last, tell, trimmedBefore } = await prepareSearch(context, topic, filter);
  async function* items(): AsyncGenerator<ToldChange> {
    for await (const entry of readChanges(context.redis, topic, first, last)) {
      const told = tell(entry);
      if (told) yield told;
    }
  }
  return { items: items(), trimmedBefore };
}

export function changeOperations(context: Context): ChangeOperations {
  const { redis } = context;
  return {
    async changes(topic, { cursor, limit, ...filter }) {
      if (cursor !== undefined && !/^[1-9]\d{0,15}-\d{1,15}$/.test(cursor)) {
        throw new InputError('bad-request', 'The cursor must be the `next` of an earlier page.', 'cursor');
      }
      const { first, last, tell, trimmedBefore } = await prepareSearch(context, topic, filter);
      const items: ToldChange[] = [];
      let read = 0;
      for await (const entry of readChangesBackwards(redis, topic, first, cursor ?? last)) {
        const told = tell(entry);
        if ((told && items.length === limit) || ++read > MAX_ENTRIES_A_PAGE)
          return { items, next: entry.id, trimmedBefore };
        if (told) items.push(told);
      }
      return { items, trimmedBefore };
    },

    allChanges: (topic, filter) => allChanges(context, topic, filter),

    async exportChanges(topic, filter, spreadsheet) {
      const { items, trimmedBefore } = await allChanges(context, topic, filter);
      return { text: changesCsv(items, spreadsheet), trimmedBefore };
    },
  };
}
