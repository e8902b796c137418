import type { Trait } from '../../profile/traits.js';
import type { RecordData } from '../../values/fields.js';
import type { FoundRecord } from '../../wrapper/apply.js';
import { valueRead, type Candidate, type Doubt } from '../../wrapper/doubt.js';
import type { Extracted } from '../../wrapper/extract.js';

/** What the page itself says of a value in a new shape. */
export interface Testimony extends Pick<Doubt, 'candidates' | 'read' | 'alone'> {
  /** The new traits that nothing accounts for. With none, the value stands. */
  open: Trait[];
  /** Why what is open calls for a doubt, in words for a person. Reads on from the value. */
  reason: string;
  /** What is open is as likely mere styling, so it matters only where the value has changed with it. */
  slight?: boolean;
  /** The page shows that this is the value, whatever the rules read. */
  chosen?: Candidate;
  /** The page shows that what the rules read is not the value. */
  contradicted?: boolean;
}

/** The witnesses of one field on one page. */
export interface Witnesses {
  traits(record: FoundRecord, extracted: Extracted): Trait[];
  /** Called only for a value with `fresh` traits, which the site has not had. */
  hear(record: FoundRecord, extracted: Extracted, fresh: Trait[]): Testimony;
  /** Counts of how far the witnesses agree with a value that is right. */
  agreement?(record: FoundRecord, extracted: Extracted): Record<string, number>;
}

/** A doubt with the value that its record last had in that field, if it had one. */
export interface DoubtWithPast {
  doubt: Doubt;
  last: RecordData[string] | undefined;
}

/** Some prices change on any day, and may do so on the day that a new shape comes. */
const EQUAL_FOR_EACH_CHANGED = 2;

/** A stored price may list its parts in another order. */
const spelled = (value: unknown): string | undefined => JSON.stringify(value, ['amount', 'max', 'currency']);

/** Whether a value is its record's last one, with no new amount beside it: an old price equals the last value too. */
const equalsItsPast = ({ doubt, last }: DoubtWithPast): boolean =>
  doubt.alone && last !== undefined && spelled(valueRead(doubt)) === spelled(last);

/** Whether the values of one shape that equal their past speak for the shape, and so for the others. */
export function pastVouchesFor(doubts: DoubtWithPast[]): boolean {
  const known = doubts.filter(({ last }) => last !== undefined);
  const equal = known.filter(equalsItsPast).length;
  return equal > 0 && equal >= EQUAL_FOR_EACH_CHANGED * (known.length - equal);
}
