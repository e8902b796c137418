import { isDeepStrictEqual } from 'node:util';
import type { RecordData } from '../values/fields.js';
import { valueRead, type Doubt } from '../wrapper/doubt.js';

/** A doubt with the value that its record last had in that field, if it had one. */
export interface DoubtWithPast {
  doubt: Doubt;
  last: RecordData[string] | undefined;
}

/** Some prices change on any day, and may do so on the day that a new shape comes. */
const EQUAL_FOR_EACH_CHANGED = 2;

/** Whether a value is its record's last one, with no new amount beside it: an old price equals the last value too. */
export const equalsItsPast = ({ doubt, last }: DoubtWithPast): boolean =>
  doubt.alone && last !== undefined && isDeepStrictEqual(valueRead(doubt), last);

/** Whether the values of one shape that equal their past speak for the shape, and so for the others. */
export function pastVouchesFor(doubts: DoubtWithPast[]): boolean {
  const known = doubts.filter(({ last }) => last !== undefined);
  const equal = known.filter(equalsItsPast).length;
  return equal > 0 && equal >= EQUAL_FOR_EACH_CHANGED * (known.length - equal);
}
