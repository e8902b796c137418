import { isDeepStrictEqual } from 'node:util';
import { digestOfText } from '../../src/changes/digest.js';
import {
  isFarShortOfTotal,
  isGrave,
  listingOf,
  signsOfLoss,
  type Listing,
  type ListingPage,
  type Sign,
  type UsualListing,
} from '../../src/changes/listing.js';
import type { RemovalDoubt } from '../../src/lifecycle/doubt.js';
import type { Run, Warning } from '../../src/lifecycle/run.js';
import type { Write } from '../../src/store/lease.js';
import { readListings, saveListing } from '../../src/store/runs.js';
import type { Turn } from '../turn.js';

/** A complete run's listings, set against what is usual for them. */
export interface ListingsCheck {
  /** The groups that were in listings which do not add up, and are not now. */
  unaccounted: Set<string>;
  /** Takes the groups that were `kept` for that, says why in `run`, and gives the writes that move the listings on. */
  conclude(run: Run, kept: Set<string> | undefined): Write[];
}

interface Checked {
  url: string;
  now: Listing;
  usual?: UsualListing;
  signs: Sign[];
  missing: string[];
}

/** A record that a listing has lacked in so many runs is gone, if only one slight sign speaks against that. */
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

const whatIsWrong = ({ url, signs, now, usual }: Checked): string =>
  `${url} ${signs.map((sign) => WORDINGS[sign](now, usual!)).join(', and ')}.`;

function warningOf(listing: Checked, kept: number): Warning | [] {
  const { url, now, signs } = listing;
  const message = `${whatIsWrong(listing)}${kept > 0 ? ` Records that it lacks, and that are kept: ${kept}.` : ''}`;
  if (signs.includes('dead-page')) return { code: 'page-unavailable', message };
  if (kept > 0) return { code: 'records-kept', message };
  if (!isFarShortOfTotal(now)) return [];
  const hint = 'If it loads the rest by script, or its pager is not recognised, set render or pagination.';
  return { code: 'short-of-total', message: `${url} ${WORDINGS['short-of-total'](now, now)}. ${hint}` };
}

export function statedTotal(pages: Map<string, ListingPage[]>): number | undefined {
  const totals = [...pages.values()].map((own) => own.find(({ total }) => total !== undefined)?.total ?? NaN);
  return totals.reduce((sum, total) => sum + total, 0) || undefined;
}

export async function checkListings(turn: Turn, pages: Map<string, ListingPage[]>): Promise<ListingsCheck> {
  const { context, site, state } = turn;
  const usuals = await readListings(context.redis, site);
  const unreached = [...usuals.keys()].filter((url) => !pages.has(url));

  const listings = [...pages].map(([url, own]): Checked => {
    const [now, usual] = [listingOf(own), usuals.get(url)];
    if (!usual) return { url, now, signs: [], missing: [] };
    // The records of a hub are those of the listings that it led to.
    const held = usual.count === 0 && now.isDead ? unreached.flatMap((each) => usuals.get(each)!.groups) : usual.groups;
    const signs = held.length > 0 ? signsOfLoss(now, usual) : [];
    const shown = new Set(signs.length > 0 ? now.groups : []);
    const isOutlasted = (group: string): boolean =>
      (usual.missed?.[group] ?? 0) + 1 >= RUNS_TO_OUTLAST_A_SIGN && !isGrave(signs, now, usual);
    const missing = signs.length > 0 ? held.filter((group) => !shown.has(group) && !isOutlasted(group)) : [];
    return { url, now, usual, signs, missing };
  });

  function conclude(run: Run, kept: Set<string> | undefined): Write[] {
    const writes: Write[] = [];
    const warnings: Warning[] = [];
    const doubts: RemovalDoubt[] = [];
    for (const listing of listings) {
      const { url, now, usual, signs } = listing;
      const missing = listing.missing.filter((group) => kept?.has(group) ?? true);
      warnings.push(...[warningOf(listing, missing.length)].flat());
      if (!usual || (missing.length === 0 && !signs.includes('dead-page'))) {
        if (!isDeepStrictEqual(now, usual)) writes.push(saveListing(site, url, now));
        continue;
      }
      const shortRuns = (usual.shortRuns ?? 0) + 1;
      const missed = Object.fromEntries(missing.map((group) => [group, (usual.missed?.[group] ?? 0) + 1]));
      const groups = missing.length > 0 ? [...now.groups, ...missing] : usual.groups;
      writes.push(saveListing(site, url, { ...usual, groups, shortRuns, missed }));
      if (shortRuns < RUNS_BEFORE_ASKING || !isGrave(signs, now, usual)) continue;
      const id = digestOfText(url).slice(0, 8);
      const since = state.removalDoubts?.find((doubt) => doubt.id === id)?.since ?? run.at;
      doubts.push({ id, since, url, records: missing.length, message: whatIsWrong(listing) });
    }
    state.removalDoubts = doubts.slice(0, MAX_DOUBTS);
    run.warnings.push(...warnings.sort((a, b) => a.code.localeCompare(b.code)).slice(0, MAX_WARNINGS));
    const hasDeadPage = listings.some(({ signs }) => signs.includes('dead-page'));
    return hasDeadPage ? writes : [...writes, ...unreached.map((url) => saveListing(site, url, undefined))];
  }

  return { unaccounted: new Set(listings.flatMap(({ missing }) => missing)), conclude };
}
