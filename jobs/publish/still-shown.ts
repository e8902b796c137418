import type { PageSummary } from '../../src/engine/trust/check/inspect.js';
import { namingFields } from '../../src/engine/profile/known-records.js';
import type { Warning } from '../../src/lifecycle/run.js';
import { fold } from '../../src/engine/page/text.js';
import type { RecordData } from '../../src/engine/values/fields.js';
import type { Wrapper } from '../../src/engine/profile/wrapper.js';
import { linkField, type Site } from '../site.js';

/** Tells a record that is gone from one that its page still shows, where the rules did not read it. */
export interface StillShown {
  add(summary: PageSummary): void;
  /** Takes a record whose key is in doubt, and says whether its link tells which it is. */
  addNameless(data: RecordData): boolean;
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

export function stillShown({ fields, lexicon }: Wrapper, site: Site): StillShown {
  const link = linkField(site) ?? '';
  const links = new Set<unknown>();
  const naming = namingFields(fields, lexicon);
  /** For each text, whether a twin of the records shows it. */
  const shown = new Map<string, boolean>();
  const kept: string[] = [];
  const removed: string[] = [];
  return {
    addNameless: (data) => typeof data[link] === 'string' && links.add(data[link]).size > 0,
    add({ skipped = [], asides = [] }) {
      for (const { texts, isTwin } of [...skipped, { texts: asides.map(fold), isTwin: true }]) {
        for (const text of texts) if (shown.size < MAX_TEXTS && !shown.get(text)) shown.set(text, isTwin);
      }
    },
    spares(data) {
      if (links.has(data[link])) return true;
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
