import { CircleCheck } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Paged } from '../../jobs/operations/operations.js';
import type { QueueView } from '../../jobs/operations/views.js';
import { apiUrl } from '../api/client.js';
import { useResource } from '../api/use-resource.js';
import { Card, Header } from '../components/layout.js';
import { Empty, Loaded } from '../components/states.js';
import { Table, type Column } from '../components/table.js';
import { Time } from '../components/value.js';
import { capitalised, formatCount } from '../format.js';
import { href } from '../route.js';

type Failure = QueueView['failures'][number] & { queue: string };

const countColumn = (state: 'active' | 'waiting' | 'delayed' | 'failed', head: string): Column<QueueView> => ({
  head,
  class: 'figure',
  cell: (queue) => (
    <span class={queue[state] === 0 ? 'faint' : state === 'failed' ? 'bad' : ''}>{formatCount(queue[state])}</span>
  ),
});

const QUEUE_COLUMNS: Column<QueueView>[] = [
  { head: 'Queue', cell: ({ name }) => <strong>{capitalised(name)}</strong> },
  countColumn('active', 'Running'),
  countColumn('waiting', 'Waiting'),
  countColumn('delayed', 'Scheduled'),
  countColumn('failed', 'Failed'),
];

const FAILURE_COLUMNS: Column<Failure>[] = [
  { head: 'Queue', cell: ({ queue }) => capitalised(queue) },
  { head: 'Site', cell: ({ site }) => site && <a href={href('sites', site)}>{site}</a> },
  { head: 'Error', class: 'wide', cell: ({ message }) => message },
  { head: 'When', class: 'moment optional', cell: ({ at }) => <Time at={at} /> },
];

function Failures({ queues }: { queues: QueueView[] }): VNode {
  const failures = queues
    .flatMap(({ name, failures }) => failures.map((failure) => ({ ...failure, queue: name })))
    .sort((a, b) => b.at.localeCompare(a.at));
  return (
    <Card title="Recent failures">
      {failures.length > 0 ? (
        <Table label="Recent failures" columns={FAILURE_COLUMNS} rows={failures} />
      ) : (
        <Empty icon={CircleCheck} title="No job has failed" />
      )}
    </Card>
  );
}

export function Queues(): VNode {
  const queues = useResource<Paged<QueueView>>(apiUrl(['queues']));
  return (
    <>
      <Header title="Queues" about="The work of all daemons on this Redis." />
      <Loaded from={queues}>
        {({ items }) => (
          <>
            <Card>
              <Table label="Queues" columns={QUEUE_COLUMNS} rows={items} />
            </Card>
            <Failures queues={items} />
          </>
        )}
      </Loaded>
    </>
  );
}
