import { ArrowDown, ArrowUp, ChevronsUpDown, Download, Inbox, SearchX } from 'lucide-preact';
import type { VNode } from 'preact';
import type { StoredRecord } from '../../../src/changes/change.js';
import type { Paged } from '../../../jobs/operations/operations.js';
import type { Site } from '../../../src/server/schemas/sites.js';
import { apiUrl } from '../../api/client.js';
import { usePaged } from '../../api/use-resource.js';
import { Badge } from '../../components/badge.js';
import { Button } from '../../components/button.js';
import { SearchBox } from '../../components/inputs.js';
import { Card } from '../../components/layout.js';
import { Empty, Loaded } from '../../components/states.js';
import { Table, type Column } from '../../components/table.js';
import { Time, Value } from '../../components/value.js';
import { browserLocale } from '../../format.js';
import { href, useQuery } from '../../route.js';
import { RecordFilters } from './record-filters.js';

const SORTED_UNASKED = 5000;

const FORMATS: [label: string, query: Record<string, string>][] = [
  ['CSV', { format: 'csv', spreadsheet: browserLocale() }],
  ['JSON lines', { format: 'jsonl' }],
];

function sortable(
  name: string,
  label: string,
  [{ sort, order }, changeQuery]: ReturnType<typeof useQuery>,
): Pick<Column<never>, 'head' | 'sorted'> {
  const isChosen = sort === name;
  const first = name === '_at' ? 'desc' : 'asc';
  const next = isChosen ? (order === 'desc' ? 'asc' : 'desc') : first;
  const Arrow = order === 'desc' ? ArrowDown : ArrowUp;
  return {
    sorted: isChosen ? (order === 'desc' ? 'descending' : 'ascending') : undefined,
    head: (
      <button type="button" class="sort" onClick={() => changeQuery({ sort: name, order: next })}>
        {label}
        {isChosen ? <Arrow aria-hidden /> : <ChevronsUpDown class="faint" aria-hidden />}
      </button>
    ),
  };
}

function columnsFor(site: Site, view: ReturnType<typeof useQuery>): Column<StoredRecord>[] {
  const fields = Object.keys(site.fields).filter((field) => !site.lacks.includes(field));
  const values = fields.map((field, position) => ({
    ...sortable(field, field, view),
    cell({ key, data, stale }: StoredRecord) {
      const value = <Value of={data[field]} />;
      return (
        <span class="row unbroken">
          {position === 0 ? <a href={href('sites', site.name, 'records', key)}>{value}</a> : value}
          {stale?.includes(field) && <Badge word="stale" />}
        </span>
      );
    },
  }));
  const time = sortable('_at', view[0].show === 'removed' ? 'Removed' : 'Last change', view);
  return [...values, { ...time, class: 'moment', cell: ({ at }) => <Time at={at} /> }];
}

export function Records({ site }: { site: Site }): VNode {
  const view = useQuery();
  const [{ search, show, field, min, max, is, sort, order }, changeQuery] = view;
  const filters = { search, show, field, min, max, is };
  // Sorting reads every record of a site, so a large one is sorted only when asked.
  const usual = site.records <= SORTED_UNASKED && !show ? Object.keys(site.fields)[0] : undefined;
  const query = { ...filters, sort: sort ?? usual, order, locale: browserLocale() };
  const records = usePaged<Paged<StoredRecord>>(['sites', site.name, 'records'], query, { site: site.name });
  const tools = (
    <>
      <SearchBox label="Search records" value={search} onSearch={(search) => changeQuery({ search })} />
      <div class="row">
        {FORMATS.map(([label, format]) => (
          <Button
            icon={Download}
            download
            href={apiUrl(['topics', site.topic, 'export'], { site: site.name, ...format })}
          >
            {label}
          </Button>
        ))}
      </div>
    </>
  );
  const showAll = (): void => changeQuery(Object.fromEntries(Object.keys(filters).map((name) => [name, ''])));
  const none = Object.values(filters).some(Boolean) ? (
    <Empty icon={SearchX} title="No record matches" action={<Button onClick={showAll}>Show all records</Button>} />
  ) : (
    <Empty icon={Inbox} title="No records yet" />
  );
  return (
    <Card tools={tools}>
      <RecordFilters site={site} />
      <Loaded from={records}>
        {({ items }) =>
          items.length > 0 ? (
            <Table
              label="Records"
              columns={columnsFor(site, view)}
              rows={items}
              keyOf={({ key }) => key}
              paging={records.paging}
            />
          ) : (
            none
          )
        }
      </Loaded>
    </Card>
  );
}
