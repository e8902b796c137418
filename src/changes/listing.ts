/** Where a page stands: its listing, and its place in that from 0. */
export interface Place {
  listing: string;
  index: number;
  /** The address that led to it. A page that was only tried, for having had records before, has none. */
  asked?: string;
  /** It used to have links to follow, and has none now. */
  stoppedLeading?: boolean;
}

/** One page of a listing, as a run found it. */
export interface ListingPage {
  index: number;
  /** For each record, its group and a digest of its content. */
  rows: { group: string; digest: string }[];
  /** How many records the page says that the listing has. */
  total?: number;
  /** It is linked, and answers 404 or sends visitors to a page that lists nothing. */
  isDead?: boolean;
}

/** How a listing adds up. */
export interface Listing {
  /** The pages that brought new records, the different records, and the most on one page. */
  pages: number;
  count: number;
  size: number;
  total?: number;
  /** Of its last page with records. */
  lastSize: number;
  /** A page before the last was not full. */
  hasHoles: boolean;
  isDead: boolean;
  /** The groups of records that several pages show. */
  repeated: string[];
  groups: string[];
}

/** A listing as it last added up, and how it has failed to since. */
export interface UsualListing extends Listing {
  /** The runs in a row in which it did not. */
  shortRuns?: number;
  /** For each record that it lacked in them, in how many. */
  missed?: Record<string, number>;
  /** For each newcomer that it has no room for, the runs in a row that showed it. */
  uncounted?: Record<string, number>;
}

export type Sign = 'dead-page' | 'short-of-total' | 'ended-early' | 'rows-repeated' | 'short-page';

/** A listing that loses fewer records than this may well end on a full page by chance. */
const FEW_RECORDS = 3;
/** With less than this share of what it should hold, a listing is far short. */
const NEARLY_ALL = 0.8;

export function listingOf(pages: ListingPage[]): Listing {
  const seen = new Set<string>();
  const [groups, repeated] = [new Set<string>(), new Set<string>()];
  const sizes: number[] = [];
  for (const { rows } of pages.toSorted((a, b) => a.index - b.index)) {
    const again = rows.filter(({ digest }) => seen.has(digest));
    // A page with nothing new is how many listings end.
    if (again.length === rows.length) continue;
    sizes.push(rows.length);
    for (const { group } of again) repeated.add(group);
    for (const { group, digest } of rows) {
      seen.add(digest);
      groups.add(group);
    }
  }
  const size = Math.max(0, ...sizes);
  const total = Math.max(...pages.map((page) => page.total ?? -1));
  return {
    ...{ pages: sizes.length, count: seen.size, size, lastSize: sizes.at(-1) ?? 0 },
    // A total below what is shown counts something else, such as the records of one page.
    ...(total >= seen.size && { total }),
    hasHoles: sizes.slice(0, -1).some((each) => each < size),
    isDead: pages.some(({ isDead }) => isDead),
    repeated: [...repeated].sort(),
    groups: [...groups],
  };
}

const shortfallOf = ({ total, count }: Listing): number => (total ?? count) - count;

export const isFarShortOfTotal = ({ total = 0, count }: Listing): boolean => count < NEARLY_ALL * total;

/** A search may always show fewer than it finds. Then only a drop in what it shows is a sign. */
function isNewlyShort(now: Listing, usual: Listing): boolean {
  return shortfallOf(now) > shortfallOf(usual) && (shortfallOf(usual) === 0 || now.count < usual.count);
}

/** It stops on a full page, or has lost its pager and most of its records. What is left was there before. */
function hasEndedEarly(now: Listing, usual: Listing): boolean {
  if (now.pages === 0 || now.pages >= usual.pages || usual.count - now.count < FEW_RECORDS) return false;
  const known = new Set(usual.groups);
  const isSameRange = now.groups.filter((group) => known.has(group)).length * 2 >= now.groups.length;
  return isSameRange && (now.lastSize >= usual.size || (now.pages === 1 && now.count * 2 < usual.count));
}

/** What speaks against taking a listing for whole. What it has always done speaks for nothing. */
export function signsOfLoss(now: Listing, usual: Listing): Sign[] {
  if (now.total === now.count && usual.total === usual.count) return [];
  const signs: Record<Sign, boolean> = {
    'dead-page': now.isDead && !usual.isDead,
    'short-of-total': isNewlyShort(now, usual),
    'ended-early': hasEndedEarly(now, usual),
    'rows-repeated': now.repeated.some((group) => !usual.repeated.includes(group)),
    'short-page': now.hasHoles && !usual.hasHoles,
  };
  return (Object.keys(signs) as Sign[]).filter((sign) => signs[sign]);
}

/**
 * The new records of a listing that shows more than it states, or more on a page than its pages hold. An advert in the
 * list's own markup gives itself away so, whatever its label says.
 */
export function uncountedAmong(pages: ListingPage[], usual: Listing): string[] {
  const { count } = listingOf(pages);
  const stated = Math.max(...pages.map(({ total }) => total ?? -1));
  if (stated === count) return [];
  const known = new Set(usual.groups);
  const isOverTotal = usual.total === usual.count && stated >= 0 && count > stated;
  const room = usual.pages > 1 && !usual.hasHoles ? usual.size : Infinity;
  const newcomers = pages.flatMap(({ rows }) => {
    const fresh = rows.map(({ group }) => group).filter((group) => !known.has(group));
    return isOverTotal || (rows.length > room && rows.length - fresh.length <= room) ? fresh : [];
  });
  // As many as that are a new range.
  return newcomers.length * 2 < count ? [...new Set(newcomers)] : [];
}

/**
 * When a row goes from a page that was already fetched, the first of the next page moves up unseen, and nothing repeats.
 * With no total to count by, only a second look tells that from a removal. Gives the groups that may have slipped so.
 */
export function lostAtPageBreaks(now: Listing, usual: Listing): string[] {
  if (now.total !== undefined || usual.pages < 2) return [];
  const shown = new Set(now.groups);
  return usual.groups.filter((group, at) => at > 0 && at % usual.size === 0 && !shown.has(group));
}

/** One slight sign may be the site's new habit, such as a total that lags. More than that does not pass with time. */
export function isGrave(signs: Sign[], now: Listing, usual: Listing): boolean {
  return signs.length > 1 || signs.includes('dead-page') || now.count < NEARLY_ALL * usual.count;
}
