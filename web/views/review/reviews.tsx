import { CheckCheck } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Paged } from '../../../jobs/operations/operations.js';
import type { ReviewSummary } from '../../../src/server/schemas/reviews.js';
import { usePaged } from '../../api/use-paged.js';
import { Card, Header } from '../../components/layout.js';
import { Empty, Loaded } from '../../components/states.js';
import { Table, type Column } from '../../components/table.js';
import { Time } from '../../components/time.js';
import { href } from '../../route.js';
import { originOf } from '../site/versions.js';

const COLUMNS: Column<ReviewSummary>[] = [
  {
    head: 'Site',
    cell: ({ site, ...review }) => (
      <a class="titled" href={href('reviews', site)}>
        <strong class="clip">{site}</strong>
        <span class="muted clip">{originOf(review)}</span>
      </a>
    ),
  },
  {
    head: 'Why it waits',
    class: 'wide optional',
    cell: ({ evidence }) => (
      <span class="two-lines">
        {evidence.find(({ supports }) => !supports)?.message ??
          'This site is set to ask before any new wrapper is used.'}
      </span>
    ),
  },
  { head: 'Proposed', class: 'moment', cell: ({ at }) => <Time at={at} /> },
];

export function Reviews(): VNode {
  const reviews = usePaged<Paged<ReviewSummary>>(['reviews']);
  return (
    <>
      <Header title="Review" about="New wrappers that publish nothing until you have looked." />
      <Card>
        <Loaded from={reviews}>
          {({ items }) =>
            items.length > 0 ? (
              <Table
                label="Proposals"
                columns={COLUMNS}
                rows={items}
                keyOf={({ site }) => site}
                paging={reviews.paging}
              />
            ) : (
              <Empty icon={CheckCheck} title="Nothing to review">
                When Rewrap is unsure of a repair or of a new site, it holds the data back and asks here.
              </Empty>
            )
          }
        </Loaded>
      </Card>
    </>
  );
}
