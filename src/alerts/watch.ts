import { differenceIn, type Difference } from '../answers/differences.js';
import { amountIn, termsOf, type Rates } from '../answers/offer.js';
import { asPrice, percentChange, rolesOf, type Roles } from '../answers/roles.js';
import type { Change } from '../changes/change.js';
import type { Topic, WatchRule } from '../config/topic-schema.js';
import type { Price, RecordData } from '../engine/values/fields.js';
import type { NewAlert } from './alert.js';
import { clip, valueText } from './wording.js';

/** A change that a watch rule asked for. A record that came or went is told by its price, if it has one. */
export interface WatchMatch extends Partial<Difference> {
  key: string;
  /** The record's title, or else the values of its key fields. */
  record: string;
  url: string;
  op: Change['op'];
  /** Of `undercuts`: the lower offer, and that of the site that the rule names. */
  undercut?: Record<'by' | 'of', { site: string; price: Price }>;
}

/** The matches of one run. */
export interface Digest {
  site: string;
  run: string;
  /** All that matched, also those that are not listed. */
  total: number;
  changes: WatchMatch[];
}

/** What a change does not tell by itself. */
export interface Circumstances {
  roles?: Roles;
  rates?: Rates;
  /** It is from its site's first harvest, in which every record is new. */
  isFirstHarvest?: boolean;
}

type Value = RecordData[string] | undefined;

const MOST_LISTED = 100;
/** 10.00 to 9.00 is a drop of ten percent, whatever floating point makes of it. */
const TOLERANCE = 1e-9;

export function matchOf(topic: Topic, roles: Roles, change: Change, field: string | undefined): WatchMatch {
  const { op, key } = change;
  const data = (change.data ?? change.before)!;
  const { title, url } = termsOf({ data, url: change.url }, roles);
  const name = title || topic.key.flatMap((part) => (data[part] === undefined ? [] : valueText(data[part]))).join(', ');
  return { key, record: clip(name, 200), url, op, ...(field && differenceIn(field, change)) };
}

/** One match for each field that a rule fits. Rules that need the other sites' offers are not looked at here. */
export function watchMatches(topic: Topic, change: Change, circumstances: Circumstances = {}): WatchMatch[] {
  const { roles = rolesOf(topic), rates = {}, isFirstHarvest } = circumstances;
  const { op, cause, data, before } = change;
  if (cause !== 'site' || op === 'snapshot') return [];
  function fits(rule: WatchRule): boolean {
    if (rule.added) return op === 'added' && !isFirstHarvest;
    if (rule.removed) return op === 'removed';
    if (!rule.field || !data) return false;
    const [from, to] = [before?.[rule.field], data[rule.field]];
    const isBeyond = (value: Value): boolean => isBeyondLimit(rule, value, rates, roles.currency);
    return (isBeyond(to) && !isBeyond(from)) || (op === 'changed' && hasMoved(rule, from, to));
  }
  const fields = new Set(topic.watch?.filter(fits).map(({ field = roles.price }) => field));
  return [...fields].map((field) => matchOf(topic, roles, change, field));
}

function hasMoved(
  { dropsBy = Infinity, risesBy = Infinity, becomes }: WatchRule,
  before: Value,
  after: Value,
): boolean {
  if (becomes !== undefined) return after === becomes && before !== becomes;
  const percent = percentChange(before, after) ?? 0;
  return -percent >= dropsBy - TOLERANCE || percent >= risesBy - TOLERANCE;
}

function isBeyondLimit(
  { below = -Infinity, above = Infinity, currency }: WatchRule,
  value: Value,
  rates: Rates,
  ofSite?: string,
): boolean {
  const price = asPrice(value);
  const amount = price && currency ? amountIn(currency, { currency: ofSite, ...price }, rates) : price?.amount;
  return amount !== undefined && (amount < below || amount > above);
}

/** A digest keeps the largest moves. */
export function addToDigest(digest: Digest, matches: WatchMatch[]): void {
  const size = ({ percent = Number.MAX_VALUE }: WatchMatch): number => Math.abs(percent);
  digest.total += matches.length;
  digest.changes = [...digest.changes, ...matches].sort((one, other) => size(other) - size(one)).slice(0, MOST_LISTED);
}

export function describeDigest({ site, run, total, changes }: Digest): Omit<NewAlert, 'kind'> {
  return {
    site,
    summary: `${site}: ${total} watched ${total === 1 ? 'change' : 'changes'}`,
    details: { run, total, changes },
  };
}
