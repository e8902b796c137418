import { ChevronLeft, ChevronRight } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import type { Paging } from '../api/use-resource.js';
import { Button } from './button.js';

export interface Column<Row> {
  head: ComponentChildren;
  cell(row: Row, index: number): ComponentChildren;
  /** `figure` is set to the right, `optional` is left out on a narrow screen, `wide` takes the spare room. */
  class?: string;
  sorted?: 'ascending' | 'descending';
}

interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  /** Keeps the focus and an open dialog with their row when a live list moves. */
  keyOf?(row: Row): string | number;
  paging?: Paging;
}

function Pager({ number, previous, next }: Paging): VNode {
  return (
    <nav class="pager" aria-label="Pages">
      <span class="muted">Page {number}</span>
      <Button icon={ChevronLeft} label="Previous page" disabled={!previous} onClick={previous} />
      <Button icon={ChevronRight} label="Next page" disabled={!next} onClick={next} />
    </nav>
  );
}

export function Table<Row>({ label, columns, rows, keyOf, paging }: TableProps<Row>): VNode {
  return (
    <>
      <div class="table-scroll">
        <table aria-label={label}>
          <thead>
            <tr>
              {columns.map((column) => (
                <th scope="col" class={column.class} aria-sort={column.sorted}>
                  {column.head}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, index) => (
              <tr key={keyOf?.(row) ?? index}>
                {columns.map((column) => (
                  <td class={column.class}>{column.cell(row, index)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {(paging?.previous || paging?.next) && <Pager {...paging} />}
    </>
  );
}
