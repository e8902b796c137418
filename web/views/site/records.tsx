import { Download, Inbox, SearchX } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { StoredRecord } from '../../../src/changes/change.js';
import type { Paged } from '../../../jobs/operations/operations.js';
import type { Site } from '../../../src/server/schemas/sites.js';
import { apiUrl } from '../../api/client.js';
import { usePaged } from '../../api/use-paged.js';
import { Badge } from '../../components/badge.js';
import { Button } from '../../components/button.js';
import { SearchBox } from '../../components/inputs.js';
import { Card } from '../../components/layout.js';
import { Empty, Loaded } from '../../components/states.js';
import { Table, type Column } from '../../components/table.js';
import { Time } from '../../components/time.js';
import { Value } from '../../components/value.js';
import { href } from '../../route.js';

const FORMATS = [
  ['csv', 'CSV'],
  ['jsonl', 'JSON lines'],
];

function columnsFor(site: Site): Column<StoredRecord>[] {
  const values = Object.keys(site.fields).map((field, position) => ({
    head: field,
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
  return [...values, { head: 'Last change', class: 'moment', cell: ({ at }) => <Time at={at} /> }];
}

export function Records({ site }: { site: Site }): VNode {
  const [search, setSearch] = useState('');
  const records = usePaged<Paged<StoredRecord>>(['sites', site.name, 'records'], { search }, { site: site.name });
  const tools = (
    <>
      <SearchBox label="Search records" onSearch={setSearch} />
      <div class="row">
        {FORMATS.map(([format, label]) => (
          <Button icon={Download} href={apiUrl(['topics', site.topic, 'export'], { site: site.name, format })}>
            {label}
          </Button>
        ))}
      </div>
    </>
  );
  return (
    <Card tools={tools}>
      <Loaded from={records}>
        {({ items, next }) =>
          items.length > 0 || next || records.paging.previous ? (
            <Table
              label="Records"
              columns={columnsFor(site)}
              rows={items}
              keyOf={({ key }) => key}
              paging={records.paging}
            />
          ) : (
            <Empty icon={search ? SearchX : Inbox} title={search ? 'No record matches' : 'No records yet'} />
          )
        }
      </Loaded>
    </Card>
  );
}
