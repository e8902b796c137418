import type { Doubt } from '../wrapper/doubt.js';
import type { Wrapper } from './wrapper.js';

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
