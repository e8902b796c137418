import type { Trait } from '../profile/traits.js';
import type { FoundRecord } from '../wrapper/apply.js';
import type { Candidate, Doubt } from '../wrapper/doubt.js';
import type { Extracted } from '../wrapper/extract.js';

/** What the page itself says of a value in a new shape. */
export interface Testimony extends Pick<Doubt, 'candidates' | 'read' | 'alone'> {
  /** The new traits that nothing accounts for. With none, the value stands. */
  open: Trait[];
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
