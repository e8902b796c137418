import { Download, Inbox } from 'lucide-preact';
import type { VNode } from 'preact';
import type { ToldChange } from '../../../jobs/operations/answer-contract.js';
import type { Paged } from '../../../jobs/operations/operations.js';
import type { SiteList, Topic } from '../../../src/server/schemas/sites.js';
import { apiUrl } from '../../api/client.js';
import { usePaged, useResource } from '../../api/use-resource.js';
import { Badge } from '../../components/badge.js';
import { Button } from '../../components/button.js';
import { Select } from '../../components/inputs.js';
import { Card } from '../../components/layout.js';
import { Notice, Empty, Loaded } from '../../components/states.js';
import { Table, type Column } from '../../components/table.js';
import { Time, Changed, Value } from '../../components/value.js';
import { formatMoment } from '../../format.js';
import { href, useQuery } from '../../route.js';
import { TopicChoice } from './topic-choice.js';

type Options = [value: string, label: string][];

const PERIODS: Options = [
  ['1d', 'Last 24 hours'],
  ['7d', 'Last 7 days'],
  ['30d', 'Last 30 days'],
  ['all', 'All that is kept'],
];
const KINDS: Options = [
  ['', 'All kinds'],
  ['changed', 'Changed'],
  ['added', 'Added'],
  ['removed', 'Removed'],
];

const optionsOf = (all: string, names: string[]): Options => [
  ['', all],
  ...names.map((name): Options[0] => [name, name]),
];

const Differences = ({ change: { op, differences } }: { change: ToldChange }): VNode => (
  <dl class="values">
    {differences.map(({ field, before, after, percent }) => (
      <>
        <dt class="muted">{field}</dt>
        <dd class="row">
          {op === 'changed' ? <Changed from={before} to={after} /> : <Value of={after ?? before} />}
          {percent !== undefined && <span class="muted">{`${percent > 0 ? '+' : ''}${percent}%`}</span>}
        </dd>
      </>
    ))}
  </dl>
);

const COLUMNS: Column<ToldChange>[] = [
  {
    head: 'Record',
    cell: ({ site, key, title }) => (
      <a class="titled" href={href('sites', site, 'records', key)}>
        <strong class="clip" title={title}>
          <bdi>{title}</bdi>
        </strong>
        <span class="muted clip">{site}</span>
      </a>
    ),
  },
  {
    head: 'Change',
    cell: ({ op, cause }) => (
      <span class="row unbroken">
        <Badge word={op} />
        {cause !== 'site' && <Badge word={cause} />}
      </span>
    ),
  },
  { head: 'Values', class: 'wide differences', cell: (change) => <Differences change={change} /> },
  { head: 'When', class: 'moment optional', cell: ({ at }) => <Time at={at} /> },
];

function Feed({ topic }: { topic: Topic }): VNode {
  const [{ since = '7d', site = '', field = '', op = '' }, changeQuery] = useQuery();
  const filter = { since: since === 'all' ? '' : since, site, field, op };
  const changes = usePaged<Paged<ToldChange> & { trimmedBefore?: string }>(['topics', topic.name, 'changes'], filter);
  const sites = useResource<SiteList>(apiUrl(['sites'], { topic: topic.name, limit: 500 }), { live: false });
  // The shops of a list of addresses publish under the name before the dot.
  const names = [...new Set(sites.data?.items.map(({ name }) => name.split('.')[0]))].sort();
  const download = apiUrl(['topics', topic.name, 'changes', 'export'], { ...filter, spreadsheet: navigator.language });
  const tools = (
    <>
      <div class="row choices">
        <Select label="Time" options={PERIODS} value={since} onChoose={(since) => changeQuery({ since })} />
        <Select
          label="Site"
          options={optionsOf('All sites', names)}
          value={site}
          onChoose={(site) => changeQuery({ site })}
        />
        <Select
          label="Field"
          options={optionsOf('All fields', Object.keys(topic.fields))}
          value={field}
          onChoose={(field) => changeQuery({ field })}
        />
        <Select label="Kind" options={KINDS} value={op} onChoose={(op) => changeQuery({ op })} />
      </div>
      <Button icon={Download} href={download}>
        CSV
      </Button>
    </>
  );
  const reach = changes.data?.trimmedBefore;
  return (
    <>
      {reach && <Notice tone="warn">Changes from before {formatMoment(reach)} are no longer kept.</Notice>}
      <Card tools={tools}>
        <Loaded from={changes}>
          {({ items, next }) =>
            items.length > 0 || next ? (
              <Table label="Changes" columns={COLUMNS} rows={items} keyOf={({ id }) => id} paging={changes.paging} />
            ) : (
              <Empty icon={Inbox} title="No such change in this time" />
            )
          }
        </Loaded>
      </Card>
    </>
  );
}

export const Changes = ({ name }: { name?: string }): VNode => (
  <TopicChoice section="changes" title="Changes" about="What the sites have changed, the newest first." name={name}>
    {(topic) => <Feed key={topic.name} topic={topic} />}
  </TopicChoice>
);
