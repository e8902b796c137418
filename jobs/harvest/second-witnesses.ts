import { isDeepStrictEqual } from 'node:util';
import { keyReader } from '../../src/changes/record-key.js';
import type { CrawlContext } from '../../src/crawl/crawler.js';
import { extract } from '../../src/engine/extract.js';
import { InputError } from '../../src/engine/page/input-error.js';
import type { Wrapper } from '../../src/engine/profile/wrapper.js';
import type { Price, RecordData } from '../../src/engine/values/fields.js';
import { undercuts } from '../../src/engine/values/price-in-force.js';
import type { Doubt } from '../../src/engine/wrapper/doubt.js';
import { pickFields } from '../site.js';
import type { Turn } from '../turn.js';
import type { Doubted, Gathered } from './gather.js';
import { readOwnPages } from './own-page.js';

/** Gives the id of the candidate that it speaks for in all the values of one shape, if there is one. */
export type Witness = (doubted: Doubted) => Promise<string | undefined>;

const PAGES_A_SHAPE = 3;

function agreedCandidate(votes: { doubt: Doubt; shown: RecordData[string] | undefined }[]): string | undefined {
  const [first = [], ...others] = votes.map(({ doubt, shown }) =>
    doubt.candidates.filter(({ value }) => isDeepStrictEqual(value, shown)).map(({ id }) => id),
  );
  const agreed = first.filter((id) => others.every((ids) => ids.includes(id)));
  return agreed.length === 1 ? agreed[0] : undefined;
}

function noneIfRefused(error: unknown): undefined {
  if (!(error instanceof InputError)) throw error;
}

/**
 * Reads the field on the records' own pages, by rules learned from the pages of records that are not in doubt. Those
 * rules have their own witnesses, so a page with the same new shape as its card says nothing.
 */
export function ownPages({ context, site }: Turn, { soundRecords }: Gathered, fetching: CrawlContext): Witness {
  const readers = new Map<string, Wrapper | undefined>();

  async function readerOf(field: string): Promise<Wrapper | undefined> {
    const taught = await readOwnPages(
      site,
      fetching,
      soundRecords.filter(({ text }) => field in text),
    );
    if (taught.size < 2) return undefined;
    const pages = [...taught].map(([{ text }, page]) => ({ ...page, examples: [{ [field]: text[field] }] }));
    const { overrides: _ofLists, ...settings } = site.settings;
    const fields = pickFields(site.fields, (name) => name === field);
    return context.engine.run('learn', { ...settings, fields, pages }).catch(noneIfRefused);
  }

  return async ({ sample }) => {
    const { field } = sample[0].doubt;
    if (!readers.has(field)) readers.set(field, await readerOf(field));
    const reader = readers.get(field);
    if (!reader) return undefined;
    const asked = sample.slice(0, PAGES_A_SHAPE);
    const pages = [...(await readOwnPages(site, fetching, asked))];
    if (pages.length * 2 <= asked.length) return undefined;
    return agreedCandidate(pages.map(([{ doubt }, page]) => ({ doubt, shown: extract(reader, page)[0]?.data[field] })));
  };
}

/** A repair goes by known values, and the old price of a sale is one. */
function mayBeOldPrice({ candidates }: Doubt, id: string): boolean {
  const prices = candidates.flatMap((each) =>
    typeof each.value === 'object' ? { ...each, price: each.value as Price } : [],
  );
  const chosen = prices.find((each) => each.id === id);
  return chosen !== undefined && prices.some((other) => undercuts(other, chosen));
}

/** Where most records have the new shape, a trusted repair tells which of its values is the field. The rules stay. */
export function repairOfField({ context, site }: Turn, wrapper: Wrapper, { sample: pages, tally }: Gathered): Witness {
  const keyOf = keyReader(site.key);

  return async ({ count, sample }) => {
    if (site.config.repair !== 'auto' || count * 2 < tally.records || pages.length === 0) return undefined;
    const proposal = await context.engine.run('repair', wrapper, pages).catch(noneIfRefused);
    if (!proposal?.trusted) return undefined;
    const records = pages.flatMap((page) => extract(proposal.wrapper!, page));
    const repaired = new Map(records.map(({ data }) => [keyOf(data), data]));
    const votes = sample
      .filter(({ data }) => keyOf(data) && repaired.has(keyOf(data)))
      .map(({ doubt, data }) => ({ doubt, shown: repaired.get(keyOf(data))![doubt.field] }));
    const id = agreedCandidate(votes);
    return id !== undefined && votes.some(({ doubt }) => mayBeOldPrice(doubt, id)) ? undefined : id;
  };
}
