import type { VNode } from 'preact';
import type { Change } from '../../src/server/schemas/records.js';
import type { Paging } from '../api/use-resource.js';
import { formatCount, formatValue } from '../format.js';
import { Badge } from './badge.js';
import { Table, type Column } from './table.js';
import { Changed, Value } from './value.js';

export const OPS = ['added', 'changed', 'removed'] as const;
export type Counts = Record<(typeof OPS)[number], number>;

export const countsText = (counts: Counts): string =>
  OPS.flatMap((op) => (counts[op] > 0 ? `${formatCount(counts[op])} ${op}` : [])).join(', ');

/** The choices of a filter by kind of change, each with its count. */
export const opOptions = (counts: Counts): [string, string][] => [
  ['', 'All'],
  ...OPS.filter((op) => counts[op] > 0).map((op): [string, string] => [op, `${formatCount(counts[op])} ${op}`]),
];

function Cell({ change: { before, data }, field }: { change: Change; field: string }): VNode {
  const differs = before && data && formatValue(before[field]) !== formatValue(data[field]);
  return differs ? <Changed from={before[field]} to={data[field]} /> : <Value of={(data ?? before)?.[field]} />;
}

interface ChangeTableProps {
  label: string;
  changes: Change[];
  fields: string[];
  /** Where a record's own view is. */
  hrefOf?(change: Change): string;
  paging?: Paging;
}

/** Records that were or would be added, changed and removed. A field that none of them has gets no column. */
export function ChangeTable({ label, changes, fields, hrefOf, paging }: ChangeTableProps): VNode {
  const columns = fields
    .filter((field) => changes.some(({ before, data }) => (before?.[field] ?? data?.[field]) !== undefined))
    .map((field, position): Column<Change> => ({
      head: field,
      cell(change) {
        const cell = <Cell change={change} field={field} />;
        return position === 0 && hrefOf ? <a href={hrefOf(change)}>{cell}</a> : cell;
      },
    }));
  const effect: Column<Change> = {
    head: 'Effect',
    cell: ({ op, cause }) => (
      <span class="row unbroken">
        <Badge word={op} />
        {cause === 'correction' && <Badge word={cause} />}
      </span>
    ),
  };
  return <Table label={label} rows={changes} columns={[effect, ...columns]} paging={paging} />;
}
