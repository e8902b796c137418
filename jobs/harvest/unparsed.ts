import type { Warning } from '../../src/lifecycle/run.js';
import type { Extracted, Problem } from '../../src/engine/wrapper/extract.js';

export interface Unparsed {
  /** Counts a record's problems, and gives the fields that they left without a value. */
  add(record: Pick<Extracted, 'data' | 'problems'>): string[];
  warnings(): Warning[];
}

const MAX_SAMPLE_LENGTH = 200;

/** Keeps count of a run's values that did not parse, other than those of `obsolete` fields. */
export function unparsedValues(obsolete: string[]): Unparsed {
  const byField = new Map<string, { count: number; first: Problem }>();
  return {
    add({ data, problems }) {
      const lost = new Set<string>();
      for (const problem of problems) {
        const [name] = problem.field.split('.');
        if (obsolete.includes(name)) continue;
        const { count = 0, first = problem } = byField.get(problem.field) ?? {};
        byField.set(problem.field, { count: count + 1, first });
        if (data[name] === undefined) lost.add(name);
      }
      return [...lost];
    },
    warnings: () =>
      [...byField].map(([field, { count, first }]) => ({
        code: 'unparsed-values',
        message: `Values of ${field} that could not be read: ${count}, such as: ${first.message.slice(0, MAX_SAMPLE_LENGTH)}`,
      })),
  };
}
