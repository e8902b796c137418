import { useState } from 'preact/hooks';
import type { Preview, ShownPage } from '../../../src/server/schemas/pages.js';
import type { Topic } from '../../../src/server/schemas/topics.js';
import type { Fields, RecordText } from '../../../src/engine/values/fields.js';
import { usePreview, type Previewed } from '../../api/use-preview.js';
import { hasValues, slotsOf, textsAt, withTexts, type Slot } from '../../picking/slots.js';
import { withPicked } from '../../picking/value-editor.js';

/** What is being taught. Without a topic, a new one is made of the fields that get a value. */
export interface Subject {
  url: string;
  page: ShownPage;
  render: boolean;
  topic?: Topic;
  /** The site that is taught anew. */
  site?: string;
}

interface State {
  fields: Fields;
  examples: RecordText[];
  /** The example in the panel. One past the last is a record that becomes an example at its first change. */
  current: number;
  /** That record, until then. */
  draft: RecordText;
  /** The field that the next click fills. */
  active?: string;
  /** The field that the last click filled, and what the click may have meant. */
  clicked?: { path: string; readings: string[] };
}

export interface Lesson extends State {
  slots: Slot[];
  record: RecordText;
  /** The fields that some example has a value for. */
  taught: Fields;
  preview: Previewed<Preview>;
  /** The preview is the topic's adapted proposal, and no example has been given. */
  proposed: boolean;
  activate(path: string): void;
  pick(readings: string[]): void;
  setTexts(path: string, texts: string[]): void;
  /** Puts a row of the preview in the panel, to correct one of its fields. */
  correct(row: RecordText, path: string): void;
  /** Shows an example or, one past the last, starts a new one. */
  showExample(index: number): void;
  removeExample(): void;
  setFields(fields: Fields): void;
}

const USUAL_FIELDS: Fields = { title: { type: 'text' }, price: { type: 'price' }, url: { type: 'url' } };

const only = <Value>(object: Record<string, Value>, keep: (name: string) => boolean): Record<string, Value> =>
  Object.fromEntries(Object.entries(object).filter(([name]) => keep(name)));

/** The example that a row was read from: the one whose first value it shares. */
function indexOfExample(examples: RecordText[], row: RecordText, slots: Slot[]): number {
  return examples.findIndex((example) => {
    const first = slots.find(({ path }) => textsAt(example, path).length > 0);
    return first && textsAt(row, first.path)[0] === textsAt(example, first.path)[0];
  });
}

export function useLesson({ page, topic, site }: Subject): Lesson {
  const [state, setState] = useState<State>(() => {
    const fields = topic?.fields ?? USUAL_FIELDS;
    return { fields, examples: [], current: 0, draft: {}, active: slotsOf(fields)[0].path };
  });
  const update = (changes: Partial<State>): void => setState((before) => ({ ...before, ...changes }));
  const { fields, examples, current, active } = state;
  const slots = slotsOf(fields);
  const record = examples[current] ?? state.draft;
  const taught = only(fields, (name) => examples.some((example) => Object.hasOwn(example, name)));

  const proposed = examples.length === 0 && Boolean(topic?.sites) && !site;
  const learning =
    examples.length > 0 ? { path: ['pages', page.id, 'learn'], body: { fields: taught, examples } } : undefined;
  const preview = usePreview<Preview>(
    proposed ? { path: ['pages', page.id, 'adapt'], body: { topic: topic?.name } } : learning,
  );

  function setTexts(path: string, texts: string[]): void {
    const changed = withTexts(record, fields, path, texts);
    const kept = examples.toSpliced(current, 1, changed).filter(hasValues);
    update({ examples: kept, draft: {}, current: hasValues(changed) ? current : kept.length });
  }

  function pick(readings: string[]): void {
    const slot = slots.find(({ path }) => path === active);
    if (!slot) return;
    setTexts(slot.path, withPicked(slot, textsAt(record, slot.path), readings[0]));
    const next = slots.slice(slots.indexOf(slot) + 1).find(({ path }) => textsAt(record, path).length === 0);
    update({ clicked: { path: slot.path, readings }, active: slot.many ? active : next?.path });
  }

  function correct(row: RecordText, path: string): void {
    const known = indexOfExample(examples, row, slots);
    update({ current: known < 0 ? examples.length : known, draft: row, active: path, clicked: undefined });
  }

  function setFields(changed: Fields): void {
    const keep = (name: string): boolean => Object.hasOwn(changed, name);
    const kept = examples.map((example) => only(example, keep)).filter(hasValues);
    const added = Object.keys(changed).find((name) => !Object.hasOwn(fields, name));
    const firstEmpty = Object.keys(changed).find((name) => !Object.hasOwn(record, name));
    update({
      fields: changed,
      examples: kept,
      current: Math.min(current, kept.length),
      draft: {},
      active: added ?? firstEmpty,
    });
  }

  const showExample = (index: number): void =>
    update({
      current: index,
      draft: {},
      clicked: undefined,
      active: index < examples.length ? undefined : slots[0].path,
    });

  return {
    ...state,
    ...{ slots, record, taught, preview, proposed, pick, setTexts, correct, setFields, showExample },
    activate: (path) => update({ active: path }),
    removeExample() {
      showExample(0);
      update({ examples: examples.toSpliced(current, 1), active: examples.length === 1 ? slots[0].path : undefined });
    },
  };
}
