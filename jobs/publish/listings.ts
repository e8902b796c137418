import { isDeepStrictEqual } from 'node:util';
import { digestOfText } from '../../src/changes/digest.js';
import {
  isFarShortOfTotal,
  isGrave,
  listingOf,
  lostAtPageBreaks,
  signsOfLoss,
  uncountedAmong,
  type Listing,
  type ListingPage,
  type Sign,
  type UsualListing,
} from '../../src/changes/listing.js';
import type { RemovalDoubt } from '../../src/lifecycle/doubt.js';
import type { Run, Warning } from '../../src/lifecycle/run.js';
import type { Write } from '../../src/store/lease.js';
import { readGroups, scanGroups } from '../../src/store/records.js';
import { readListings, saveListing } from '../../src/store/runs.js';
import type { Turn } from '../turn.js';

/** A run's listings, set against what is usual for them. */
export interface ListingsCheck {
  /** The groups that were in listings which do not add up, and are not now. */
  unaccounted: Set<string>;
  /** The groups that are new in listings which have no room for them. */
  uncounted: Set<string>;
  /** Of a complete run: takes the groups that were `kept`, says why in `run`, and gives the writes that move the listings on. */
  conclude(run: Run, kept: Set<string> | undefined): Write[];
  /** Of any other run, which says nothing of what is missing. Its newcomers must not wait for a complete one. */
  countNewcomers(run: Run): Write[];
}

interface Checked {
  url: string;
  now: Listing;
  usual?: UsualListing;
  signs: Sign[];
  missing: string[];
  uncounted: string[];
}

/** A record that has been missing, or new, in so many runs is believed, if only one slight sign speaks against that. */
const RUNS_TO_OUTLAST_A_SIGN = 6;
/** Most faults of a listing pass by themselves. */
const RUNS_BEFORE_ASKING = 3;
const MAX_WARNINGS = 3;
const MAX_DOUBTS = 20;

const WORDINGS: Record<Sign, (now: Listing, usual: Listing) => string> = {
  'dead-page': () => 'has a page that is still linked and cannot be found',
  'short-of-total': ({ count, total }) => `shows ${count} of the ${total} records that it states`,
  'ended-early': (now, usual) => `ends after page ${now.pages}, where it had ${usual.pages}`,
  'rows-repeated': () => 'repeats records of an earlier page',
  'short-page': () => 'has a short page before its last',
};

const oneMore = (groups: string[], runs: Record<string, number> = {}): Record<string, number> =>
  Object.fromEntries(groups.map((group) => [group, (runs[group] ?? 0) + 1]));

const whatIsWrong = ({ url, signs, now, usual }: Checked): string =>
  `${url} ${signs.map((sign) => WORDINGS[sign](now, usual!)).join(', and ') || 'may have skipped a record between two pages'}.`;

function newcomersWarning({ url, uncounted }: Checked): Warning {
  const waiting = `New records that may be adverts, and are added if they stay for ${RUNS_TO_OUTLAST_A_SIGN} runs: ${uncounted.length}.`;
  return { code: 'uncounted-records', message: `${url} shows more than it states, or than its pages hold. ${waiting}` };
}

function warningOf(listing: Checked, kept: number): Warning | [] {
  const { url, now, signs, uncounted } = listing;
  const message = `${whatIsWrong(listing)}${kept > 0 ? ` Records that it lacks, and that are kept: ${kept}.` : ''}`;
  if (signs.includes('dead-page')) return { code: 'page-unavailable', message };
  if (kept > 0) return { code: 'records-kept', message };
  if (uncounted.length > 0) return newcomersWarning(listing);
  if (!isFarShortOfTotal(now)) return [];
  const hint = 'If it loads the rest by script, or its pager is not recognised, set render or pagination.';
  return { code: 'short-of-total', message: `${url} ${WORDINGS['short-of-total'](now, now)}. ${hint}` };
}

export function statedTotal(pages: Map<string, ListingPage[]>): number | undefined {
  const totals = [...pages.values()].map((own) => own.find(({ total }) => total !== undefined)?.total ?? NaN);
  return totals.reduce((sum, total) => sum + total, 0) || undefined;
}

/** Data of format 1 says nothing of listings. Where a site has only one, its stored records are what that held. */
async function usualByRecords({ context, site, state }: Turn, now: Listing): Promise<UsualListing> {
  const groups: string[] = [];
  for await (const batch of scanGroups(context.redis, site)) groups.push(...batch.keys());
  const count = groups.length;
  const total = isFarShortOfTotal({ ...now, count }) ? now.total : now.total && count;
  return { ...now, pages: state.lastPublished!.pages, count, total, repeated: [], groups };
}

export async function checkListings(turn: Turn, pages: Map<string, ListingPage[]>): Promise<ListingsCheck> {
  const { context, site, state } = turn;
  const usuals = await readListings(context.redis, site);
  if (!state.knowsListings && state.lastPublished && pages.size === 1) {
    const [[url, own]] = pages;
    if (!usuals.has(url)) usuals.set(url, await usualByRecords(turn, listingOf(own)));
  }
  const unreached = [...usuals.keys()].filter((url) => !pages.has(url));

  async function check([url, own]: [string, ListingPage[]]): Promise<Checked> {
    const usual = usuals.get(url);
    if (!usual) return { url, now: listingOf(own), signs: [], missing: [], uncounted: [] };
    const isLasting = (runs = 0): boolean => runs + 1 >= RUNS_TO_OUTLAST_A_SIGN;
    const newcomers = uncountedAmong(own, usual).filter((group) => !isLasting(usual.uncounted?.[group]));
    const stored = newcomers.length > 0 ? await readGroups(context.redis, site, newcomers) : [];
    const uncounted = new Set(newcomers.filter((_, at) => stored[at].length === 0));
    const now = listingOf(
      own.map((page) => ({ ...page, rows: page.rows.filter(({ group }) => !uncounted.has(group)) })),
    );
    // The records of a hub are those of the listings that it led to.
    const held = usual.count === 0 && now.isDead ? unreached.flatMap((each) => usuals.get(each)!.groups) : usual.groups;
    const signs = held.length > 0 ? signsOfLoss(now, usual) : [];
    const shown = new Set(signs.length > 0 ? now.groups : []);
    const isOutlasted = (group: string): boolean => isLasting(usual.missed?.[group]) && !isGrave(signs, now, usual);
    const missing =
      signs.length > 0
        ? held.filter((group) => !shown.has(group) && !isOutlasted(group))
        : lostAtPageBreaks(now, usual).filter((group) => !usual.missed?.[group]);
    return { url, now, usual, signs, missing, uncounted: [...uncounted] };
  }
  const listings = await Promise.all([...pages].map(check));

  function conclude(run: Run, kept: Set<string> | undefined): Write[] {
    const writes: Write[] = [];
    const warnings: Warning[] = [];
    const doubts: RemovalDoubt[] = [];
    for (const listing of listings) {
      const { url, now, usual, signs } = listing;
      const missing = listing.missing.filter((group) => kept?.has(group) ?? true);
      warnings.push(...[warningOf(listing, missing.length)].flat());
      const isShort = missing.length > 0 || signs.includes('dead-page');
      if (!usual || (!isShort && listing.uncounted.length === 0)) {
        if (!isDeepStrictEqual(now, usual)) writes.push(saveListing(site, url, now));
        continue;
      }
      const shortRuns = isShort ? (usual.shortRuns ?? 0) + 1 : 0;
      const [missed, uncounted] = [oneMore(missing, usual.missed), oneMore(listing.uncounted, usual.uncounted)];
      const groups = isShort && missing.length === 0 ? usual.groups : [...now.groups, ...missing];
      writes.push(saveListing(site, url, { ...usual, groups, shortRuns, missed, uncounted }));
      if (shortRuns < RUNS_BEFORE_ASKING || !isGrave(signs, now, usual)) continue;
      const id = digestOfText(url).slice(0, 8);
      const since = state.removalDoubts?.find((doubt) => doubt.id === id)?.since ?? run.at;
      doubts.push({ id, since, url, records: missing.length, message: whatIsWrong(listing) });
    }
    state.knowsListings = true;
    state.removalDoubts = doubts.slice(0, MAX_DOUBTS);
    run.warnings.push(...warnings.sort((a, b) => a.code.localeCompare(b.code)).slice(0, MAX_WARNINGS));
    const hasDeadPage = listings.some(({ signs }) => signs.includes('dead-page'));
    return hasDeadPage ? writes : [...writes, ...unreached.map((url) => saveListing(site, url, undefined))];
  }

  function countNewcomers(run: Run): Write[] {
    const crowded = listings.filter(({ uncounted }) => uncounted.length > 0);
    run.warnings.push(...crowded.slice(0, MAX_WARNINGS).map(newcomersWarning));
    return crowded.map(({ url, usual, uncounted }) =>
      saveListing(site, url, { ...usual!, uncounted: oneMore(uncounted, usual!.uncounted) }),
    );
  }

  const all = (name: 'missing' | 'uncounted'): Set<string> => new Set(listings.flatMap((each) => each[name]));
  return { unaccounted: all('missing'), uncounted: all('uncounted'), conclude, countNewcomers };
}
