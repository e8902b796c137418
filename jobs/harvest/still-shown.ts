import type { Skipped } from '../../src/engine/trust/inspect.js';
import { namingFields } from '../../src/engine/profile/known-records.js';
import type { Warning } from '../../src/lifecycle/run.js';
import { fold } from '../../src/engine/page/text.js';
import type { RecordData } from '../../src/engine/values/fields.js';
import type { Wrapper } from '../../src/engine/profile/wrapper.js';

/** Tells a record that is gone from one that its page still shows, where the rules did not read it. */
export interface StillShown {
  add(skipped: Skipped[]): void;
  /** Asked once of each record that the run lacks. */
  spares(data: RecordData): boolean;
  warnings(): Warning[];
}

const MAX_TEXTS = 20_000;
const NAMES_IN_WARNING = 5;

function warningOf(code: string, what: string, names: string[]): Warning[] {
  const some = names.slice(0, NAMES_IN_WARNING).map((name) => `"${name}"`);
  return names.length > 0 ? [{ code, message: `${what}: ${names.length}, such as ${some.join(', ')}` }] : [];
}

export function stillShown({ fields, lexicon }: Wrapper): StillShown {
  const naming = namingFields(fields, lexicon);
  /** For each text, whether a twin of the records shows it. */
  const shown = new Map<string, boolean>();
  const kept: string[] = [];
  const removed: string[] = [];
  return {
    add(skipped) {
      for (const { texts, isTwin } of skipped) {
        for (const text of texts) if (shown.size < MAX_TEXTS && !shown.get(text)) shown.set(text, isTwin);
      }
    },
    spares(data) {
      const names = naming
        .map((field) => data[field])
        .filter((value) => typeof value === 'string')
        .filter((name) => shown.has(fold(name)));
      const isSpared = names.some((name) => shown.get(fold(name)));
      if (names.length > 0) (isSpared ? kept : removed).push(names[0]);
      return isSpared;
    },
    warnings: () => [
      ...warningOf(
        'unread-records',
        'Records that are still listed but could not be read, and stay as they were',
        kept,
      ),
      ...warningOf(
        'removed-but-named',
        'Records that were removed, though something in the list still names them',
        removed,
      ),
    ],
  };
}
