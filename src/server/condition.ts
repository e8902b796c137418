import type { SiteSummary } from '../../jobs/operations/views.js';

/** A site's state in one word, the most urgent first. */
export const CONDITIONS = [
  'halted',
  'failing',
  'review',
  'broken',
  'unlearned',
  'unavailable',
  'overdue',
  'empty',
  'doubt',
  'drifting',
  'new',
  'paused',
  'healthy',
] as const;

export type Condition = (typeof CONDITIONS)[number];

export const needsAttention = (condition: Condition): boolean =>
  CONDITIONS.indexOf(condition) < CONDITIONS.indexOf('new');

export function conditionOf(site: SiteSummary): Condition {
  if (site.alerts.includes('halted')) return 'halted';
  if (site.reviewPending) return 'review';
  if (site.paused) return 'paused';
  if (site.problem) return 'unlearned';
  // Alerts, and not the last verdict, say what is wrong now: a run may since have been released or repaired.
  return CONDITIONS.find((kind) => site.alerts.includes(kind)) ?? (site.lastRun ? 'healthy' : 'new');
}
