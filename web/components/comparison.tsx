import type { VNode } from 'preact';
import type { Pair } from '../../src/server/schemas/records.js';
import { formatCount } from '../format.js';
import { Badge } from './badge.js';
import { Card } from './layout.js';
import { Table, type Column } from './table.js';
import { Changed, Value } from './value.js';

const MAX_ROWS = 200;
const EFFECTS = ['changed', 'added', 'removed', 'same'] as const;

function effectOf({ before, after, changed }: Pair): (typeof EFFECTS)[number] {
  if (!before) return 'added';
  if (!after) return 'removed';
  return changed.length > 0 ? 'changed' : 'same';
}

const fieldColumn = (field: string): Column<Pair> => ({
  head: field,
  cell: ({ before, after, changed }) =>
    before && after && changed.includes(field) ? (
      <Changed from={before[field]} to={after[field]} />
    ) : (
      <Value of={(after ?? before)?.[field]} />
    ),
});

/** The records that a wrapper would publish, against those that stand. Differences come first. */
export function Comparison({ title, pairs, fields }: { title: string; pairs: Pair[]; fields: string[] }): VNode {
  const groups = EFFECTS.map((effect) => ({ effect, pairs: pairs.filter((pair) => effectOf(pair) === effect) }));
  const counts = groups.filter((group) => group.pairs.length > 0);
  const summary = counts.map((group) => `${formatCount(group.pairs.length)} ${group.effect}`).join(' · ');
  return (
    <Card title={title} tools={<span class="muted">{summary || 'No records'}</span>}>
      <div class="comparison">
        <Table
          label={title}
          rows={groups.flatMap((group) => group.pairs).slice(0, MAX_ROWS)}
          columns={[{ head: 'Effect', cell: (pair) => <Badge word={effectOf(pair)} /> }, ...fields.map(fieldColumn)]}
        />
      </div>
      {pairs.length > MAX_ROWS && <p class="card-foot">The first {MAX_ROWS} are shown.</p>}
    </Card>
  );
}
