import { Plus, TableProperties, TriangleAlert } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { PageRecord } from '../../../src/server/schemas/pages.js';
import { Working } from '../../components/badge.js';
import { Button } from '../../components/button.js';
import { Empty } from '../../components/states.js';
import { Table, type Column } from '../../components/table.js';
import { Value } from '../../components/value.js';
import { plural } from '../../format.js';
import { FieldName } from '../../picking/value-editor.js';
import { outerField, valuesAt } from '../../picking/slots.js';
import type { Lesson } from './use-lesson.js';

const MAX_ROWS = 200;
const MOVES: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** The table is one stop for the Tab key, and the arrow keys move inside it. */
function moveFocus(event: KeyboardEvent, row: number, column: number): void {
  const move = MOVES[event.key];
  if (!move) return;
  event.preventDefault();
  const rows = (event.target as Element).closest('tbody')?.rows;
  rows?.[row + move[0]]?.querySelectorAll('button')[column + move[1]]?.focus();
}

/** Shows the typed value, which is what would be published: a misread decimal mark is seen here. */
function Cell({ record, path }: { record: PageRecord; path: string }): VNode {
  const problem = record.problems.find(({ field }) => field === path);
  if (!problem) return <Value of={record.data[path] ?? valuesAt(record.text, path).map(({ text }) => text)} />;
  return (
    <span class="row unbroken warn" title={problem.message}>
      <TriangleAlert role="img" aria-label={problem.message} />
      <Value of={problem.text} />
    </span>
  );
}

export function PreviewTable({
  lesson,
  onCorrect,
}: {
  lesson: Lesson;
  onCorrect(row: number, path: string): void;
}): VNode {
  const { preview, active } = lesson;
  const records = preview.data?.records ?? [];
  // Of the ten fields that a product may have, a list shows few.
  const slots = lesson.slots.filter(
    ({ path }) => !lesson.proposed || path === active || outerField(path) in lesson.taught.list,
  );
  const rows = records.slice(0, MAX_ROWS);
  const [focused, setFocused] = useState({ row: 0, column: 0 });
  const stop = { row: Math.min(focused.row, rows.length - 1), column: Math.min(focused.column, slots.length - 1) };

  const columns = slots.map(({ path }, column): Column<PageRecord> => ({
    class: 'cell',
    head: (
      <span class="row unbroken">
        <FieldName name={path} index={lesson.slots.indexOf(slots[column])} />
        <span class="faint">
          {records.filter(({ text }) => valuesAt(text, path).length > 0).length}/{records.length}
        </span>
      </span>
    ),
    cell: (record, row) => (
      <button
        type="button"
        tabIndex={row === stop.row && column === stop.column ? 0 : -1}
        aria-pressed={path === active && row === lesson.row}
        onFocus={() => setFocused({ row, column })}
        onKeyDown={(event) => moveFocus(event, row, column)}
        onClick={() => onCorrect(row, path)}
      >
        <Cell record={record} path={path} />
      </button>
    ),
  }));

  return (
    <section
      class="card preview"
      aria-label="Preview"
      aria-busy={preview.busy}
      data-outdated={preview.busy || Boolean(preview.error)}
    >
      <div class="card-head">
        <h2 class="row">
          Preview
          <span class="muted plain" role="status">
            {preview.busy ? <Working on="learning" /> : preview.data && plural(records.length, 'record')}
          </span>
        </h2>
        {records.length > 0 && lesson.shown === 'list' && (
          <Button kind="quiet" icon={Plus} onClick={lesson.addRecord}>
            Add a missed record
          </Button>
        )}
      </div>
      {rows.length > 0 ? (
        <Table label="Preview" columns={columns} rows={rows} />
      ) : (
        <Empty icon={TableProperties} title="The page's records appear here after your first click" />
      )}
    </section>
  );
}
