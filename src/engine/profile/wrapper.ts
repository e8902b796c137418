import { InputError } from '../page/input-error.js';
import type { Doubt } from '../wrapper/doubt.js';
import type { Note, Rules } from '../wrapper/wrapper.js';
import type { Lexicon } from './lexicon.js';
import type { Profile } from './profile.js';

export const WRAPPER_FORMAT = 2;
const FIRST_FORMAT = 1;

/** All that is known of a site, as plain JSON. Treat it as opaque: only `format`, `fields`, `key` and `notes` are for reading. */
export interface Wrapper extends Rules {
  format: typeof FIRST_FORMAT | typeof WRAPPER_FORMAT;
  notes: Note[];
  profile: Profile;
  lexicon: Lexicon;
}

/** Refuses what is no wrapper, and a wrapper that a later version wrote. */
export function checkFormat(wrapper: unknown): void {
  const format = (wrapper as Partial<Wrapper> | null | undefined)?.format as unknown;
  if (format === WRAPPER_FORMAT || format === FIRST_FORMAT) return;
  if (typeof format !== 'number' || format < WRAPPER_FORMAT) {
    throw new InputError('bad-wrapper', 'This is not a Rewrap wrapper. Make one with learn.');
  }
  throw new InputError(
    'newer-format',
    `The wrapper has format ${format}, and this Rewrap reads format ${WRAPPER_FORMAT}. Upgrade Rewrap.`,
  );
}

/**
 * A wrapper in the present format. Format 2 only adds to format 1: to the rules, and to the profile the shapes, the
 * pages' setting and the answers. Without those a wrapper doubts nothing, until a healthy run has shown them.
 */
export const migrated = (wrapper: Wrapper): Wrapper => ({ ...wrapper, format: WRAPPER_FORMAT });

/** What values of a shape are: the candidate with this id, or with `null` none of them. */
export interface Answer {
  field: string;
  shape: string;
  candidate: string | null;
}

const MAX_ANSWERS = 200;
/** A shape is a list of the things that are new in it. */
export const SHAPE_SEPARATOR = ' | ';

/** The same rules, with a profile that remembers the answer to a doubt. */
export function answerDoubt(
  wrapper: Wrapper,
  { field, shape }: Pick<Doubt, 'field' | 'shape'>,
  candidate: string | null,
): Wrapper {
  const others = (wrapper.profile.answers ?? []).filter((answer) => answer.field !== field || answer.shape !== shape);
  const answers = [{ field, shape, candidate }, ...others].slice(0, MAX_ANSWERS);
  return { ...wrapper, profile: { ...wrapper.profile, answers } };
}

/** The latest answer that was given for some of these things. */
export function answerFor({ profile }: Wrapper, field: string, things: string[]): Answer | undefined {
  return profile.answers?.find(
    (answer) => answer.field === field && answer.shape.split(SHAPE_SEPARATOR).every((thing) => things.includes(thing)),
  );
}
