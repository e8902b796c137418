import type { Answer } from '../engine/profile/answers.js';
import type { Doubt } from '../engine/wrapper/doubt.js';
import type { Sighting } from './change.js';

export const answerTo = (
  { field, shape }: Pick<Doubt, 'field' | 'shape'>,
  answers: Answer[] = [],
): Answer | undefined => answers.find((answer) => answer.field === field && answer.shape === shape);

/** Gives a record the values whose doubts were settled after its page was read. */
export function applyAnswers(record: Pick<Sighting, 'data' | 'stale' | 'doubts'>, answers: Answer[]): void {
  for (const doubt of record.doubts ?? []) {
    const chosen = answerTo(doubt, answers)?.candidate;
    const value = doubt.candidates.find(({ id }) => id === chosen)?.value;
    // A member of a group, and one of many values, find their place when the page is read again.
    if (value === undefined || !record.stale?.includes(doubt.field) || doubt.field in record.data) continue;
    record.data = { ...record.data, [doubt.field]: value };
    record.stale = record.stale.filter((name) => name !== doubt.field);
    record.doubts = record.doubts!.filter((other) => other !== doubt);
  }
}
