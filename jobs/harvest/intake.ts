import { without } from '../../src/changes/changed-fields.js';
import { digestOf, digestOfText } from '../../src/changes/digest.js';
import { keyReader } from '../../src/changes/record-key.js';
import type { PageSummary } from '../../src/engine/trust/inspect.js';
import { namingFields } from '../../src/engine/profile/known-records.js';
import { recordsByValue } from '../../src/engine/profile/lexicon.js';
import { addSummary, emptyTally, type Tally } from '../../src/engine/trust/tally.js';
import type { Warning } from '../../src/lifecycle/run.js';
import type { Page } from '../../src/engine/page/page.js';
import { fold } from '../../src/engine/page/text.js';
import { stagePage, type KeptPage } from '../../src/store/held-pages.js';
import { clearStaging, stage, type Staged } from '../../src/store/staging.js';
import type { RecordData } from '../../src/engine/values/fields.js';
import type { Extracted } from '../../src/engine/wrapper/extract.js';
import type { Wrapper } from '../../src/engine/profile/wrapper.js';
import { keyFields, obsoleteFields } from '../site.js';
import type { Turn } from '../turn.js';
import { stillShown, type StillShown } from './still-shown.js';
import { unparsedValues } from './unparsed.js';

export interface ReadPage {
  reading: { records: Pick<Extracted, 'data' | 'problems'>[]; summary: PageSummary };
  url: string;
  fetchedAt: string;
  /** Absent if the server said that it has not changed. */
  page?: Page;
  /** It may rightly have no records. */
  mayBeHub: boolean;
}

/** What is known of a run once its pages are read. Its records are staged in Redis. */
export interface Gathered {
  tally: Tally;
  pages: number;
  /** A few pages, the suspect ones first. */
  sample: Page[];
  firstRecords: RecordData[];
  /** The addresses of pages that came, but as a robot check, an error or a list that could not be read. */
  unread: string[];
  /** Records that could not be kept, because too many others have their key. */
  crowded: number;
  /** Records that were left out for having no key. */
  keyless: number;
  warnings: Warning[];
}

/** Stages the pages that are still in memory, for a run that is to be held, and tells of all that are staged. */
export type KeepPages = () => Promise<{ count: number; bytes: number; digest: string }>;

export interface Finished extends Gathered {
  keepPages: KeepPages;
  shown: StillShown;
}

export interface Intake {
  /** Returns a name for the content of each record, or nothing if the page could not be read. Calls may overlap. */
  add(read: ReadPage): Promise<string[] | undefined>;
  /** `sawAll`: no list page is known to be missing. */
  finish(sawAll: boolean): Finished;
}

const SAMPLE_PAGES = 8;
const FIRST_RECORDS = 3;
const MAX_HUBS = 20;
const MAX_SHOWCASES = 200;
const MAX_UNREAD = 20;
const MAX_KEPT_BYTES = 32 * 1024 * 1024;

const isUnread = ({ reading }: ReadPage): boolean => ['missed', 'unavailable'].includes(reading.summary.state);

/** Keeps the HTML of the first few only. */
function setAside(list: ReadPage[], max: number, read: ReadPage): void {
  pushUpTo(list, max, list.length < SAMPLE_PAGES ? read : { ...read, page: undefined });
}

/** Tells a list that has moved to a new address and template from a hub that shows off records which are listed elsewhere. */
function movedLists({ fields, lexicon }: Wrapper): { note(data: RecordData): void; includes(hub: ReadPage): boolean } {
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

function pushUpTo<Item>(list: Item[], max: number, item: Item): void {
  if (list.length < max) list.push(item);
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
  const obsolete = obsoleteFields(wrapper, site);
  const keeper = pageKeeper(turn);
  const suspects: Page[] = [];
  const others: Page[] = [];
  const hubs: ReadPage[] = [];
  /** Hubs that name known records. */
  const showcases: ReadPage[] = [];
  const moved = movedLists(wrapper);
  const shown = stillShown(wrapper);
  const keyNames = keyFields(site);
  const unparsed = unparsedValues(obsolete);
  const firstRecords: RecordData[] = [];
  const unread: Gathered['unread'] = [];
  const count = { pages: 0, suspect: 0, keyless: 0, crowded: 0 };
  let tally = emptyTally();

  function judgeBy(read: ReadPage): void {
    const {
      reading: { summary },
      page,
      url,
    } = read;
    tally = addSummary(tally, summary);
    if (summary.suspect) count.suspect++;
    if (page && summary.state !== 'unavailable') pushUpTo(summary.suspect ? suspects : others, SAMPLE_PAGES, page);
    if (isUnread(read)) pushUpTo(unread, MAX_UNREAD, url);
  }

  function stagedOf({ reading, url, fetchedAt }: ReadPage): Staged[] {
    return reading.records.flatMap((record) => {
      const data = without(record.data, obsolete);
      pushUpTo(firstRecords, FIRST_RECORDS, data);
      moved.note(data);
      const stale = unparsed.add(record);
      // What is left of a key that was read in part would name another record.
      const group = stale.some((name) => keyNames.includes(name)) ? undefined : keyOf(data);
      if (group === undefined) count.keyless++;
      if (group === undefined) return [];
      const digest = digestOfText(JSON.stringify(without(data, site.ignored)));
      return { group, digest, sighting: { data, url, at: fetchedAt, ...(stale.length > 0 && { stale }) } };
    });
  }

  return {
    async add(read) {
      const { reading, page, fetchedAt, mayBeHub } = read;
      count.pages++;
      const isHub = mayBeHub && reading.records.length === 0 && reading.summary.state !== 'unavailable';
      const isShowcase = isHub && Boolean(reading.summary.knownNames?.length);
      if (isShowcase) setAside(showcases, MAX_SHOWCASES, read);
      else if (isHub) setAside(hubs, MAX_HUBS, read);
      else judgeBy(read);
      shown.add(reading.summary.skipped ?? []);
      const staged = stagedOf(read);
      const refused = await stage(context.redis, site, lease, staged);
      count.crowded += refused;
      const isTrouble =
        keep === 'all' || isShowcase || (reading.summary.suspect && !isHub) || count.suspect * 2 >= count.pages;
      if (page && keep !== 'none') await keeper.offer({ page, fetchedAt, mayBeHub }, isTrouble);
      return isUnread(read) ? undefined : staged.map(({ digest }) => digest);
    },
    finish(sawAll) {
      // With no records anywhere, the pages that were taken for hubs may be the redesigned lists.
      if (tally.records === 0) [...showcases, ...hubs].forEach(judgeBy);
      else if (sawAll && unread.length === 0) showcases.filter(moved.includes).forEach(judgeBy);
      const message = `Left out for having no value in the key: ${count.keyless} of ${tally.records} records.`;
      const warnings = [...(count.keyless > 0 ? [{ code: 'no-key', message }] : []), ...unparsed.warnings()];
      const sample = [...suspects, ...others].slice(0, SAMPLE_PAGES);
      const { pages, crowded, keyless } = count;
      return {
        tally,
        pages,
        sample,
        firstRecords,
        unread,
        crowded,
        keyless,
        warnings,
        shown,
        keepPages: keeper.keepPages,
      };
    },
  };
}
