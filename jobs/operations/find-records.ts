import type { Change, StoredRecord } from '../../src/changes/change.js';
import { InputError } from '../../src/engine/page/input-error.js';
import type { RecordData } from '../../src/engine/values/fields.js';
import type { RedisClient } from '../../src/store/connect.js';
import { searchHistories } from '../../src/store/changes.js';
import { parseGroup, scanGroups, scanStep } from '../../src/store/records.js';
import { partsOf, type Site } from '../site.js';
import type { Paged, RecordQuery } from './operations.js';
import { formatValue, isPrice } from './shown-values.js';

type Test = (record: StoredRecord) => boolean;

/** The place in the walk over a site's records, and how many of that step's matches were given already. */
const CURSOR = /^(\d+)-(\d+)$/;
/** Sorts by the last change. No field's name can begin with `_`. */
const TIME = '_at';

const folded = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .replace(/[‘’]/g, "'")
    .toLowerCase();

const plainText = (value: unknown): string =>
  typeof value === 'object' && value !== null ? Object.values(value).map(plainText).join(' ') : String(value);

function amountOf(value: RecordData[string] | undefined): number | undefined {
  if (isPrice(value)) return value.amount;
  return typeof value === 'number' ? value : undefined;
}

function testOf({ search = '', show, field, min, max, is, locale = 'en' }: RecordQuery): Test {
  const words = folded(search).split(/\s+/).filter(Boolean);
  const tests: Test[] = [];
  if (words.length > 0) {
    tests.push(({ key, data }) => {
      const text = folded(`${formatValue(data, locale)} ${plainText(data)}`);
      return key === words[0] || words.every((word) => text.includes(word));
    });
  }
  if (show === 'stale') tests.push(({ stale }) => Boolean(stale?.length));
  if (field !== undefined) {
    if (min !== undefined) tests.push(({ data }) => (amountOf(data[field]) ?? NaN) >= min);
    if (max !== undefined) tests.push(({ data }) => (amountOf(data[field]) ?? NaN) <= max);
    if (is !== undefined) {
      tests.push(({ data }) => [data[field]].flat().some((value) => folded(formatValue(value, locale)) === folded(is)));
    }
  }
  return (record) => tests.every((test) => test(record));
}

/** Records without the value come last, either way. */
function sorted(records: StoredRecord[], { sort = TIME, order, locale = 'en' }: RecordQuery): StoredRecord[] {
  const { compare } = new Intl.Collator(locale, { numeric: true });
  const direction = (order ?? (sort === TIME ? 'desc' : 'asc')) === 'desc' ? -1 : 1;
  return records
    .map((record) => {
      const value = sort === TIME ? record.at : record.data[sort];
      return { record, amount: amountOf(value), text: formatValue(value, locale) };
    })
    .sort(
      (a, b) =>
        Number(!a.text) - Number(!b.text) ||
        direction *
          (a.amount === undefined || b.amount === undefined ? compare(a.text, b.text) : a.amount - b.amount) ||
        (a.record.key < b.record.key ? -1 : 1),
    )
    .map(({ record }) => record);
}

const asLastKnown = ({ key, before = {}, url, at, run, wrapper }: Change): StoredRecord => ({
  key,
  data: before,
  url,
  at,
  run,
  wrapper,
});

async function allMatches(redis: RedisClient, site: Site, query: RecordQuery, test: Test): Promise<StoredRecord[]> {
  if (query.show === 'removed') {
    const removals = await searchHistories(redis, site, (history) =>
      history.slice(-1).filter(({ op }) => op === 'removed'),
    );
    return removals.map(asLastKnown).filter(test);
  }
  const matches: StoredRecord[] = [];
  for await (const groups of scanGroups(redis, site))
    matches.push(...[...groups.values()].flatMap(parseGroup).filter(test));
  return matches;
}

/** Without an order, the walk stops at the end of the page. With one, it has a single step that holds every match. */
export async function findRecords(redis: RedisClient, site: Site, query: RecordQuery): Promise<Paged<StoredRecord>> {
  const { cursor = '0-0', limit, sort, field } = query;
  const place = CURSOR.exec(cursor);
  if (!place) throw new InputError('bad-request', 'The cursor must be the `next` of an earlier page.', 'cursor');
  for (const [part, name] of Object.entries({ field, sort: sort === TIME ? undefined : sort })) {
    if (name === undefined || Object.hasOwn(site.recordFields, name)) continue;
    const known = Object.keys(site.recordFields).join(', ');
    throw new InputError('unknown-field', `${site.name} has no field "${name}". Its fields: ${known}.`, part);
  }
  const test = testOf(query);

  async function take(step: string): Promise<{ next: string; matches: StoredRecord[] }> {
    if (sort !== undefined || query.show === 'removed' || site.config.urls) {
      const matches = (await partsOf(redis, site)).map((part) => allMatches(redis, part, query, test));
      return { next: '0', matches: sorted((await Promise.all(matches)).flat(), query) };
    }
    const { next, groups } = await scanStep(redis, site, step);
    return { next, matches: [...groups.values()].flatMap(parseGroup).filter(test) };
  }

  const items: StoredRecord[] = [];
  for (let [step, skip] = [place[1], Number(place[2])]; ; skip = 0) {
    const { next, matches } = await take(step);
    const taken = matches.slice(skip, skip + limit - items.length);
    items.push(...taken);
    if (skip + taken.length < matches.length) return { items, next: `${step}-${skip + taken.length}` };
    if (next === '0') return { items };
    step = next;
  }
}
