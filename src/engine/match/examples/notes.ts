import { signatureOf } from '../../page/marks.js';
import { nodeText } from '../../page/text.js';
import type { Territory } from '../../wrapper/scopes.js';
import type { Note } from '../../wrapper/wrapper.js';
import { textIn, type ExampleMatch, type Ground } from './field.js';

/* What the examples leave open, and which further record would settle it. */

/** Whether a record shows something else than its value in an element of a kind. */
function passesOver({ tree, element }: Territory, kind: string, value: string): boolean {
  for (let node = element.from; node < element.to; node++) {
    const text = kind.includes('.') && signatureOf(tree, node) === kind ? nodeText(tree, node) : '';
    if (text && !text.includes(value)) return true;
  }
  return false;
}

/** Two records that both show two candidates, of which one example takes the first and the other the second. */
function contradiction(
  { sample, examples }: Ground,
  field: string,
  column: ExampleMatch,
  nameOf: (record: number) => string,
): Note | undefined {
  const [one, ...others] = [...examples.keys()].flatMap((record) => {
    const nodes = column.ways.flatMap((way) => way.nodes[record]);
    return nodes.length === 1
      ? [{ record, kind: signatureOf(sample[record].tree, nodes[0]), value: textIn(column, record) }]
      : [];
  });
  const other = others.find(
    ({ record, kind, value }) =>
      kind !== one.kind &&
      passesOver(sample[one.record], kind, one.value) &&
      passesOver(sample[record], one.kind, value),
  );
  if (!other) return undefined;
  const further = sample.findIndex((_, record) => !examples.has(record));
  const advice = `Correct one of them${further < 0 ? '' : `, or add the record "${nameOf(further)}" to settle it`}.`;
  const message = `The examples contradict each other on ${field}: "${nameOf(one.record)}" takes it from ${one.kind} and "${nameOf(other.record)}" from ${other.kind}, though both show both. ${advice}`;
  return { code: 'examples-disagree', field, message };
}

function ambiguity(
  field: string,
  { ways: [first], rival }: ExampleMatch,
  nameOf: (record: number) => string,
): Note | undefined {
  if (!rival) return undefined;
  const { record } = rival;
  const [value, other] = [first, rival].map(({ texts }) => texts[record].join(', '));
  const message = `The examples fit two readings of ${field}. Add the record "${nameOf(record)}" to settle it: its ${field} could be "${value}" or "${other}".`;
  return { code: 'examples-ambiguous', field, message };
}

export function notesOn(ground: Ground, columns: Map<string, ExampleMatch>, lead: string): Note[] {
  const nameOf = (record: number): string => textIn(columns.get(lead), record);
  return [...columns].flatMap(
    ([field, column]) => contradiction(ground, field, column, nameOf) ?? ambiguity(field, column, nameOf) ?? [],
  );
}
