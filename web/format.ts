export { formatPrice, formatValue, isPrice } from '../jobs/operations/shown-values.js';

export const formatCount = (count: number): string => count.toLocaleString();
export const formatShare = (share: number): string => `${Math.round(share * 100)}%`;
export const plural = (count: number, noun: string): string => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
export const anyOf = (names: string[]): string => new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(names);
export const hostOf = (url: string): string => (URL.canParse(url) ? new URL(url).host : url);

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  return ms < 90_000 ? `${(ms / 1000).toFixed(1)} s` : `${Math.round(ms / 60_000)} min`;
}

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

export function formatRelative(time: string, now: number): string {
  const ahead = Date.parse(time) - now;
  const unit = UNITS.find(([, ms]) => Math.abs(ahead) >= ms);
  if (!unit) return ahead > 5000 ? 'within a minute' : 'just now';
  return new Intl.RelativeTimeFormat('en').format(Math.trunc(ahead / unit[1]), unit[0]);
}

export const formatMoment = (time: string): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

export const browserLocale = (): string => new Intl.NumberFormat().resolvedOptions().locale;

/** People paste addresses without their scheme. */
export const withScheme = (typed: string): string => (/^[a-z][\w+.-]*:\/\//i.test(typed) ? typed : `https://${typed}`);
