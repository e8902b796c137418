import { BellOff } from 'lucide-preact';
import type { VNode } from 'preact';
import { isOfSite } from '../../src/alerts/alert.js';
import type { Paged } from '../../jobs/operations/operations.js';
import type { AlertView } from '../../jobs/operations/views.js';
import { usePaged } from '../api/use-resource.js';
import { Badge } from '../components/badge.js';
import { Button } from '../components/button.js';
import { Card, Header } from '../components/layout.js';
import { Empty, Loaded } from '../components/states.js';
import { Table, type Column } from '../components/table.js';
import { Time } from '../components/value.js';
import { href } from '../route.js';

const viewOf = ({ kind, state, site }: AlertView): string =>
  kind === 'doubt' && state === 'firing'
    ? href('reviews')
    : href(kind === 'review' && state === 'firing' ? 'reviews' : 'sites', site);

/** The advice of a past alert may no longer hold, as that of a repair does not after a rollback. */
const columnsFor = (isPast: boolean): Column<AlertView>[] => [
  { head: 'Kind', class: 'kind', cell: ({ kind, state }) => <Badge word={state === 'resolved' ? state : kind} /> },
  {
    head: 'What happened',
    class: 'wide',
    cell: (alert) => (
      <div class="titled">
        {isOfSite(alert) ? (
          <span>
            <a href={viewOf(alert)}>
              <strong>{alert.site}</strong>
            </a>
            {alert.summary.startsWith(alert.site) ? alert.summary.slice(alert.site.length) : `: ${alert.summary}`}
          </span>
        ) : (
          <span>{alert.summary}</span>
        )}
        {!isPast && typeof alert.details.action === 'string' && <span class="muted">{alert.details.action}</span>}
      </div>
    ),
  },
  {
    head: <span class="unseen">Action</span>,
    cell: (alert) =>
      !isPast &&
      ['doubt', 'review'].includes(alert.kind) && (
        <Button href={viewOf(alert)}>{alert.kind === 'doubt' ? 'Answer' : 'Review'}</Button>
      ),
  },
  { head: 'When', class: 'moment optional', cell: ({ at }) => <Time at={at} /> },
];

function AlertCard({ title, path, none }: { title: string; path: string[]; none: string }): VNode {
  const alerts = usePaged<Paged<AlertView>>(path, { limit: 25 }, { pageKey: path.at(-1) });
  return (
    <Card title={title}>
      <Loaded from={alerts}>
        {({ items }) =>
          items.length > 0 ? (
            <Table label={title} columns={columnsFor(path.includes('history'))} rows={items} paging={alerts.paging} />
          ) : (
            <Empty icon={BellOff} title={none} />
          )
        }
      </Loaded>
    </Card>
  );
}

export const Alerts = (): VNode => (
  <>
    <Header title="Alerts" about="What broke, and what Rewrap did about it." />
    <AlertCard title="Firing now" path={['alerts']} none="Nothing is firing" />
    <AlertCard title="History" path={['alerts', 'history']} none="No alert has been raised yet" />
  </>
);
