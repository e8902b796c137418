import { History } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Change } from '../../../src/changes/change.js';
import type { Paged } from '../../../jobs/operations/operations.js';
import type { Site } from '../../../src/server/schemas/sites.js';
import { apiUrl } from '../../api/client.js';
import { useResource } from '../../api/use-resource.js';
import { Badge } from '../../components/badge.js';
import { Chart } from '../../components/chart.js';
import { Card, Header } from '../../components/layout.js';
import { Empty, Loaded } from '../../components/states.js';
import { Table, type Column } from '../../components/table.js';
import { Changed, Value } from '../../components/value.js';
import { formatMoment, formatPrice, formatValue, isPrice } from '../../format.js';
import { href } from '../../route.js';

const CAUSES = { site: 'The site', correction: 'A correction', schema: "The topic's fields" };

function PriceChart({ site, field, changes }: { site: Site; field: string; changes: Change[] }): VNode | null {
  const priced = changes.flatMap(({ at, data }) => (isPrice(data?.[field]) ? [{ at, price: data[field] }] : []));
  const last = priced.at(-1);
  if (!last) return null;
  // Amounts in different currencies do not belong on one axis.
  const { currency } = last.price;
  const points = priced
    .filter(({ price }) => price.currency === currency)
    .map(({ at, price }) => ({ at, value: price.amount }));
  const stillHolds = isPrice(changes.at(-1)?.data?.[field]) && site.lastPublishedAt && site.lastPublishedAt > last.at;
  if (stillHolds) points.push({ at: site.lastPublishedAt!, value: last.price.amount });
  return (
    <Card padded>
      <Chart
        title={field}
        points={points}
        format={(amount) => formatPrice({ amount, currency })}
        height={220}
        scale="price"
      />
    </Card>
  );
}

/** Of a change only what differs; of an arrival or a removal, the whole record. */
function Values({ change: { before, data }, fields }: { change: Change; fields: string[] }): VNode {
  const differs = (field: string): boolean => formatValue(before?.[field]) !== formatValue(data?.[field]);
  return (
    <dl class="values">
      {fields.filter(differs).map((field) => (
        <>
          <dt class="muted">{field}</dt>
          <dd>
            {before && data ? (
              <Changed from={before[field]} to={data[field]} />
            ) : (
              <Value of={(data ?? before)?.[field]} />
            )}
          </dd>
        </>
      ))}
    </dl>
  );
}

const columnsFor = (fields: string[]): Column<Change>[] => [
  { head: 'When', class: 'started', cell: ({ at }) => formatMoment(at) },
  { head: 'Change', cell: ({ op }) => <Badge word={op} /> },
  { head: 'Values', class: 'wide', cell: (change) => <Values change={change} fields={fields} /> },
  { head: 'Cause', class: 'moment optional', cell: ({ cause }) => CAUSES[cause] },
];

export function RecordHistory({ site, recordKey }: { site: Site; recordKey: string }): VNode {
  const url = apiUrl(['sites', site.name, 'records', recordKey, 'history'], { limit: 500 });
  const history = useResource<Paged<Change>>(url, { site: site.name });
  const fields = Object.keys(site.fields);
  const latest = history.data?.items.at(-1);
  const [title, ...others] = fields.map((field) => formatValue((latest?.data ?? latest?.before)?.[field]));
  return (
    <>
      <Header
        title={title || 'Record'}
        trail={[
          [site.name, href('sites', site.name)],
          ['Records', href('sites', site.name, 'records')],
        ]}
        about={<bdi class="two-lines">{others.filter(Boolean).join(' · ')}</bdi>}
      />
      <Loaded from={history}>
        {({ items }) => (
          <>
            {fields.map((field) => (
              <PriceChart site={site} field={field} changes={items} />
            ))}
            <Card title="History">
              {items.length > 0 ? (
                <Table label="History" columns={columnsFor(fields)} rows={items.toReversed()} />
              ) : (
                <Empty icon={History} title="No history is kept of this record" />
              )}
            </Card>
          </>
        )}
      </Loaded>
    </>
  );
}
