import { useEffect, useState } from 'preact/hooks';
import type { Fields, RecordText } from '../../../src/engine/values/fields.js';
import type { PageRecord, Preview, ShownPage } from '../../../src/server/schemas/pages.js';
import { usePreview, type Previewed } from '../../api/use-post.js';
import { outerField, slotsOf, valuesAt, withValues, type Picked, type Slot } from '../../picking/slots.js';
import { correctionOf } from '../../picking/use-correction.js';
import { withPicked } from '../../picking/value-editor.js';
import { keepLesson, type LessonState } from './saved-lesson.js';
import {
  exampleOf,
  examplesOfRows,
  fieldsWithValues,
  recordOf,
  rowOf,
  withExampleValues,
  withFields,
  type Sheet,
} from './sheet.js';

interface Pointing {
  /** The field that the next click fills. */
  active?: string;
  /** The field that the last click filled, and what the click may have meant. */
  clicked?: { path: string; readings: Picked[] };
  /** The place in the preview of the row that is being corrected. */
  row?: number;
}

/** `page`, `sheet`, `slots`, `record` and `preview` are those of the page that is shown. */
export interface Lesson extends LessonState, Pointing {
  page: ShownPage;
  sheet: Sheet;
  slots: Slot[];
  record: RecordText;
  preview: Previewed<Preview>;
  listPreview: Previewed<Preview>;
  /** The fields that have a value on the list, and on a record's own page. */
  taught: Record<LessonState['shown'], Fields>;
  /** The preview is what Rewrap found by itself, and no example has been given. */
  proposed: boolean;
  update(changes: Partial<LessonState>, pointing?: Pointing): void;
  activate(path: string): void;
  pick(readings: Picked[]): void;
  setValues(path: string, values: Picked[]): void;
  /** Puts a row of the preview in the panel, to correct one of its fields. */
  correct(row: number, path: string): void;
  /** Shows an example or, one past the last, starts a new one. */
  showExample(index: number): void;
  addRecord(): void;
  removeExample(): void;
  setFields(fields: Fields): void;
}

const NO_ROWS: PageRecord[] = [];

export const except = (fields: Fields, others: Fields = {}): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([name]) => !Object.hasOwn(others, name)));

function usePreviews({
  subject,
  fields,
  list,
  corrections,
  detail,
}: LessonState): Record<LessonState['shown'], Previewed<Preview>> {
  const learning = (page: ShownPage, { examples }: Sheet, alike?: string): Parameters<typeof usePreview>[0] =>
    examples.length > 0
      ? {
          path: ['pages', page.id, 'learn'],
          body: { fields: fieldsWithValues(examples, fields), examples, site: subject.site, alike },
        }
      : undefined;
  const corrected = slotsOf(fields).filter(({ path }) => corrections?.[path]);
  const proposing = corrections && {
    path: ['pages', subject.page.id, 'adapt'],
    body: {
      topic: subject.topic?.name,
      corrections: corrected.map((slot) => correctionOf(slot, corrections[slot.path])),
      fields:
        corrected.length > 0
          ? Object.fromEntries(corrected.map(({ path }) => [outerField(path), fields[outerField(path)]]))
          : undefined,
    },
  };
  return {
    list: usePreview<Preview>(proposing ?? learning(subject.page, list)),
    detail: usePreview<Preview>(detail && learning(detail.page, detail, detail.alike)),
  };
}

export function useLesson(first: LessonState): Lesson {
  const [state, setState] = useState(first);
  const isBlank = !first.corrections && first.list.examples.length === 0;
  const [pointing, point] = useState<Pointing>({ active: isBlank ? slotsOf(first.fields)[0].path : undefined });
  useEffect(() => keepLesson(state), [state]);

  const { subject, fields, list, corrections, detail, shown } = state;
  const previews = usePreviews(state);
  const rows = previews[shown].data?.records ?? NO_ROWS;
  const onList = corrections ? (previews.list.data?.records ?? NO_ROWS).map(({ text }) => text) : list.examples;
  const taught = { list: fieldsWithValues(onList, fields), detail: fieldsWithValues(detail?.examples ?? [], fields) };
  const slots = slotsOf(except(fields, taught[shown === 'list' ? 'detail' : 'list']));
  const sheet = shown === 'list' ? list : detail!;
  const proposed = shown === 'list' && corrections !== undefined;
  const record = proposed ? proposedRecord() : recordOf(sheet);

  function proposedRecord(): RecordText {
    const row = rows[pointing.row ?? 0];
    const found = row ? exampleOf(row, fields) : {};
    return Object.entries(corrections!).reduce((each, [path, values]) => withValues(each, fields, path, values), found);
  }

  function update(changes: Partial<LessonState>, next?: Pointing): void {
    setState({ ...state, ...changes });
    if (next) point(next);
  }

  /** On the list, a person's examples take the place of the proposal. */
  const setSheet = (changed: Sheet, next?: Pointing): void =>
    update(shown === 'list' ? { list: changed, corrections: undefined } : { detail: { ...detail!, ...changed } }, next);

  function setValues(path: string, values: Picked[]): void {
    if (proposed && values.length === 0 && !corrections[path] && path in fields) {
      // The field was found where the page has none: the others become examples.
      return show(examplesOfRows(rows, except(fields, { [path]: fields[path] })), 0);
    }
    if (proposed) {
      const { [path]: _replaced, ...others } = corrections;
      return update({ corrections: values.length > 0 ? { ...others, [path]: values } : others });
    }
    setSheet(withExampleValues(sheet, fields, path, values));
  }

  function pick(readings: Picked[]): void {
    const slot = slots.find(({ path }) => path === pointing.active);
    if (!slot) return;
    const before = proposed ? (corrections[slot.path] ?? []) : valuesAt(record, slot.path);
    setValues(slot.path, withPicked(slot, before, readings[0]));
    // A correction is of one value: the row's other fields may be rightly empty.
    const isCorrecting = proposed || pointing.row !== undefined;
    const next = slots
      .slice(slots.indexOf(slot) + 1)
      .find(({ path }) => !isCorrecting && valuesAt(record, path).length === 0);
    point({ ...pointing, clicked: { path: slot.path, readings }, active: slot.many ? slot.path : next?.path });
  }

  function correct(row: number, active: string): void {
    if (proposed) return point({ row, active });
    const { examples } = sheet;
    const known = examples.findIndex((example) => rowOf(example, rows, slots) === rows[row]);
    setSheet(
      { examples, current: known < 0 ? examples.length : known, draft: exampleOf(rows[row], fields) },
      { row, active },
    );
  }

  const show = (examples: RecordText[], current: number): void =>
    setSheet({ examples, current, draft: {} }, { active: current < examples.length ? undefined : slots[0]?.path });

  function addRecord(): void {
    const examples = proposed ? examplesOfRows(rows, fields) : sheet.examples;
    show(examples, examples.length);
  }

  function setFields(changed: Fields): void {
    const [added] = Object.keys(except(changed, fields));
    const firstEmpty = slots.find(({ path }) => path in changed && !Object.hasOwn(record, path));
    const kept =
      corrections && Object.fromEntries(Object.entries(corrections).filter(([path]) => outerField(path) in changed));
    update(
      {
        fields: changed,
        corrections: kept,
        list: withFields(list, changed),
        detail: detail && { ...detail, ...withFields(detail, changed) },
      },
      { active: added ?? firstEmpty?.path },
    );
  }

  return {
    ...state,
    ...pointing,
    ...{ sheet, slots, record, taught, proposed, update, pick, setValues, correct, addRecord, setFields },
    page: shown === 'list' ? subject.page : detail!.page,
    preview: previews[shown],
    listPreview: previews.list,
    activate: (active) => point({ ...pointing, active }),
    showExample: (index) => show(sheet.examples, index),
    removeExample: () => show(proposed ? [] : sheet.examples.toSpliced(sheet.current, 1), 0),
  };
}
