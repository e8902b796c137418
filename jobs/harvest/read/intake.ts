import { contentDigest } from '../../../src/changes/churn.js';
import { digestOf, digestOfText } from '../../../src/changes/digest.js';
import type { ListingPage, Place } from '../../../src/changes/listing.js';
import { keyReader } from '../../../src/changes/record-key.js';
import { fold } from '../../../src/engine/page/text.js';
import { namingFields } from '../../../src/engine/profile/known-records.js';
import { recordsByValue } from '../../../src/engine/profile/lexicon.js';
import type { Wrapper } from '../../../src/engine/profile/wrapper.js';
import type { RecordData } from '../../../src/engine/values/fields.js';
import { stagePage, type KeptPage } from '../../../src/store/pages.js';
import { clearStaging, stage, type Staged } from '../../../src/store/staging.js';
import { stillShown, type StillShown } from '../../publish/still-shown.js';
import { keyFields } from '../../site.js';
import type { Turn } from '../../turn.js';
import { gatherer, pushUpTo, SAMPLE_PAGES, topFieldOf, type Gathered, type ReadPage, type Taken } from './gather.js';
import { hasMoved } from '../fetch/own-pages.js';

export type ReadListPage = ReadPage & Omit<KeptPage, 'page'>;

/** Stages the pages that are still in memory, for a run that is to be held, and tells of all that are staged. */
export type KeepPages = () => Promise<{ count: number; bytes: number; digest: string }>;

/** What is known of a run's lists once they are read. Their records are staged in Redis. */
export interface GatheredLists extends Gathered {
  pages: number;
  /** No page or record is known to be missing from what was fetched. */
  isAllRead: boolean;
  /** Why pages that came could not be read. */
  unread: string[];
  crowded: number;
  /** Records that were left out for having no key. */
  keyless: number;
  /** The pages of each listing, by its address. */
  listings: Map<string, ListingPage[]>;
  shown: StillShown;
  keepPages: KeepPages;
}

export interface Intake {
  /** Returns a name for the content of each record, or nothing if the page could not be read. Calls may overlap. */
  add(read: ReadListPage): Promise<string[] | undefined>;
  addDeadLink(place: Place): void;
  /** `sawAll`: no list page is known to be missing. */
  finish(sawAll: boolean): GatheredLists;
}

const MAX_HUBS = 20;
const MAX_SHOWCASES = 200;
const MAX_UNREAD = 20;
const MAX_KEPT_BYTES = 32 * 1024 * 1024;

const isUnread = ({ reading }: ReadPage): boolean => ['missed', 'unavailable'].includes(reading.summary.state);

/** A page with no list is no fault where it ends a listing, or where it only ever led to other pages. */
function mayListNothing({ reading: { summary }, mayBeHub, place }: ReadListPage): boolean {
  const isLater = place !== undefined && place.index > 0;
  if (summary.reason?.code === 'no-list') return mayBeHub || isLater;
  if (summary.reason?.code === 'other-frame') return (mayBeHub && !place?.stoppedLeading) || (isLater && !place.asked);
  return mayBeHub && summary.state !== 'unavailable';
}

/** A 404 in all but its status: the link leads to some other page, or the pager to one with no list. */
function isDead({ reading: { records, summary }, url, place }: ReadListPage): boolean {
  if (records.length > 0 || place?.asked === undefined) return false;
  return hasMoved(place.asked, url) || (place.index > 0 && summary.state === 'unavailable');
}

/** Keeps the HTML of the first few only. */
function setAside(list: ReadListPage[], max: number, read: ReadListPage): void {
  pushUpTo(list, max, list.length < SAMPLE_PAGES ? read : { ...read, page: undefined });
}

/** Tells a list that has moved to a new address and template from a hub that shows off records which are listed elsewhere. */
function movedLists({ fields, lexicon }: Wrapper): {
  note(data: RecordData): void;
  includes(hub: ReadListPage): boolean;
} {
  const names = namingFields(fields, lexicon);
  const listed = new Set<string>();
  return {
    note(data) {
      for (const name of names) {
        const value = data[name];
        const text = typeof value === 'string' ? fold(value) : '';
        if (recordsByValue(lexicon, name).has(text)) listed.add(text);
      }
    },
    includes({ reading }) {
      const { knownNames = [] } = reading.summary;
      return knownNames.filter((name) => !listed.has(name)).length > Math.max(1, knownNames.length / 2);
    },
  };
}

/**
 * Whether a run will be held is known only at its end, and compressing every page of every healthy run would cost as
 * much as reading it. So the first few pages wait in memory, and later ones are staged only if trouble is in sight.
 */
function pageKeeper({ site, lease }: Turn): {
  offer(kept: KeptPage, isTrouble: boolean): Promise<void>;
  keepPages: KeepPages;
} {
  const waiting: KeptPage[] = [];
  const digests: string[] = [];
  let bytes = 0;
  async function keep(kept: KeptPage): Promise<void> {
    if (bytes > MAX_KEPT_BYTES) return;
    digests.push(digestOfText(kept.page.html));
    const size = await stagePage(site, lease, kept);
    bytes += size;
  }
  return {
    async offer(kept, isTrouble) {
      if (waiting.length < SAMPLE_PAGES) waiting.push(kept);
      else if (isTrouble) await keep(kept);
    },
    async keepPages() {
      for (const kept of waiting.splice(0)) await keep(kept);
      return { count: digests.length, bytes, digest: digestOf(digests.sort()) };
    },
  };
}

/** Takes in a run's pages one at a time, in bounded memory. `keep` says which pages to stage for a later reading. */
export async function openIntake(turn: Turn, wrapper: Wrapper, keep: 'all' | 'suspect' | 'none'): Promise<Intake> {
  const { context, site, lease, state } = turn;
  await lease.write(clearStaging(site));
  const keyOf = keyReader(site.key, state.shape?.keyGeneration);
  const keyNames = keyFields(site);
  const gather = gatherer(wrapper, site);
  const keeper = pageKeeper(turn);
  const hubs: ReadListPage[] = [];
  /** Hubs that name known records. */
  const showcases: ReadListPage[] = [];
  const moved = movedLists(wrapper);
  const shown = stillShown(wrapper, site);
  const listings: GatheredLists['listings'] = new Map();
  const unread: string[] = [];
  const count = { pages: 0, suspect: 0, keyless: 0, crowded: 0 };

  function judgeBy(read: ReadPage): void {
    const { suspect, reason } = read.reading.summary;
    gather.judgeBy(read);
    if (suspect) count.suspect++;
    if (isUnread(read)) pushUpTo(unread, MAX_UNREAD, reason?.message ?? `${read.url} could not be read.`);
  }

  /** A record with no key has no group, and is not staged. */
  function rowOf({ url, fetchedAt: at }: ReadListPage, { data, stale, doubts }: Taken): Staged {
    moved.note(data);
    // What is left of a key that was read in part would name another record.
    const group = stale.some((name) => keyNames.includes(name)) ? undefined : keyOf(data);
    const isKeyInDoubt = doubts.some((doubt) => keyNames.includes(topFieldOf(doubt)));
    // Where each record has a page of its own, `shown` is not asked, and only the count of keyless records spares it.
    const isKnownByLink = isKeyInDoubt && !site.partOf && shown.addNameless(data);
    if (group === undefined && !isKnownByLink) count.keyless++;
    const content = contentDigest(data, site.ignored);
    return {
      group: group ?? '',
      // Namesakes may differ in nothing but a value that is in doubt.
      digest: doubts.length > 0 ? digestOf([content, doubts.map(({ text }) => text)]) : content,
      sighting: { data, url, at, ...(stale.length > 0 && { stale }), ...(doubts.length > 0 && { doubts }) },
    };
  }

  function noteInListing({ listing, index }: Place, page: Omit<ListingPage, 'index'>): void {
    if (!listings.has(listing)) listings.set(listing, []);
    listings.get(listing)!.push({ index, ...page });
  }

  return {
    async add(read) {
      const { reading, page, fetchedAt, mayBeHub, place } = read;
      const { summary } = reading;
      count.pages++;
      const isHub = reading.records.length === 0 && mayListNothing(read);
      const isShowcase = isHub && Boolean(summary.knownNames?.length);
      if (isShowcase) setAside(showcases, MAX_SHOWCASES, read);
      else if (isHub) setAside(hubs, MAX_HUBS, read);
      else judgeBy(read);
      shown.add(summary);
      const rows = gather.take(read).map((record) => rowOf(read, record));
      const total = site.config.pagination === 'none' ? undefined : summary.total;
      if (place)
        noteInListing(place, {
          rows: rows.map(({ group, digest }) => ({ group, digest })),
          total,
          isDead: isDead(read),
        });
      const staged = rows.filter(({ group }) => group);
      const refused = await stage(context.redis, site, lease, staged);
      count.crowded += refused;
      const isTrouble = keep === 'all' || isShowcase || (summary.suspect && !isHub) || count.suspect * 2 >= count.pages;
      if (page && keep !== 'none') await keeper.offer({ page, fetchedAt, mayBeHub, place }, isTrouble);
      const mayHoldRecords = summary.state === 'missed' || (summary.state === 'unavailable' && !isHub);
      return mayHoldRecords ? undefined : rows.map(({ digest }) => digest);
    },
    addDeadLink: (place) => noteInListing(place, { rows: [], isDead: true }),
    finish(sawAll) {
      // With no records anywhere, the pages that were taken for hubs may be the redesigned lists.
      if (gather.gathered().tally.records === 0) [...showcases, ...hubs].forEach(judgeBy);
      else if (sawAll && unread.length === 0) showcases.filter(moved.includes).forEach(judgeBy);
      const gathered = gather.gathered();
      const { pages, crowded, keyless } = count;
      const message = `Left out for having no value in the key: ${keyless} of ${gathered.tally.records} records.`;
      if (keyless > 0) gathered.warnings.unshift({ code: 'no-key', message });
      // A record that has lost its key is still on the site.
      const isKeyInDoubt = gathered.doubted.some(({ sample }) => keyNames.includes(topFieldOf(sample[0].doubt)));
      const lostKeys = state.lastPublished !== undefined && keyless > (isKeyInDoubt ? 0 : (state.keyless ?? 0));
      const isAllRead = unread.length === 0 && crowded === 0 && !lostKeys;
      return { ...gathered, pages, isAllRead, unread, crowded, keyless, listings, shown, keepPages: keeper.keepPages };
    },
  };
}
