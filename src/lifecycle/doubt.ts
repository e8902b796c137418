import type { Doubt } from '../engine/wrapper/doubt.js';
import type { RecordData } from '../engine/values/fields.js';

interface OpenDoubt {
  /** The same for as long as the question is. */
  id: string;
  /** When a run first met it, ISO 8601. */
  since: string;
  /** How many records wait for the answer. */
  records: number;
  url: string;
  message: string;
}

/** The values of one field and shape for which no witness speaks, shown by one of them. `url` is that one's page. */
export interface ValueDoubt extends OpenDoubt, Pick<Doubt, 'field' | 'shape' | 'cause' | 'card' | 'candidates'> {
  /** The value that the record keeps meanwhile. */
  last?: RecordData[string];
}

/** Records that the listing at `url` lacks, though it does not add up without them. */
export type RemovalDoubt = OpenDoubt;

/** A doubt as it is put to a person. */
export interface Question extends OpenDoubt, Partial<Pick<ValueDoubt, 'field' | 'card' | 'last'>> {
  question: string;
  choices: { answer: string; text: string }[];
}

function questionOfValue({ shape: _shape, cause, candidates, ...doubt }: ValueDoubt): Question {
  const isOfOneValue = cause === 'setting' || cause === 'examples';
  const none = isOfOneValue
    ? `None: such a record has no ${doubt.field}`
    : `None: it is someone else's ${doubt.field}, so keep the last one`;
  return {
    ...doubt,
    question: isOfOneValue ? `Which is the ${doubt.field}?` : `Is this the ${doubt.field} that you want to follow?`,
    choices: [...candidates.map(({ id, text }) => ({ answer: id, text })), { answer: 'none', text: none }],
  };
}

function questionOfRemoval(doubt: RemovalDoubt): Question {
  const choices = [{ answer: 'gone', text: 'They are gone: remove them' }];
  return { ...doubt, question: 'Are the records that this listing lacks gone for good?', choices };
}

export function questionsOf(open: { valueDoubts?: ValueDoubt[]; removalDoubts?: RemovalDoubt[] }): Question[] {
  return [...(open.valueDoubts ?? []).map(questionOfValue), ...(open.removalDoubts ?? []).map(questionOfRemoval)];
}
