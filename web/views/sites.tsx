import { MousePointerClick, Plus, SearchX } from 'lucide-preact';
import type { VNode } from 'preact';
import type { SiteList, SiteSummary } from '../../src/server/schemas/sites.js';
import { useSharedTotals } from '../api/live.js';
import { usePaged } from '../api/use-resource.js';
import { Badge, Working } from '../components/badge.js';
import { Button } from '../components/button.js';
import { SearchBox, Segments } from '../components/inputs.js';
import { Card, Header, Stats } from '../components/layout.js';
import { Empty, Loaded } from '../components/states.js';
import { Table, type Column } from '../components/table.js';
import { Time } from '../components/value.js';
import { formatCount, hostOf } from '../format.js';
import { href, hrefOfReview, useQuery } from '../route.js';
import { Changes } from './site/runs.js';

const FILTERS: [string, string][] = [
  ['', 'All'],
  ['attention', 'Needs attention'],
  ['healthy', 'Healthy'],
  ['paused', 'Paused'],
];

function Latest({ site }: { site: SiteSummary }): VNode {
  if (site.condition === 'review') return <a href={hrefOfReview(site)}>A new wrapper waits for you</a>;
  if (site.condition === 'doubt') return <a href={href('reviews')}>A question waits for you</a>;
  const reason = site.problem ?? (site.condition === 'healthy' ? undefined : site.lastRun?.verdict.reasons[0]?.message);
  if (reason) return <span class="two-lines">{reason}</span>;
  return site.lastRun ? <Changes site={site.name} run={site.lastRun} /> : <span class="faint">No run yet</span>;
}

const COLUMNS: Column<SiteSummary>[] = [
  {
    head: 'Site',
    cell: (site) => (
      <a class="titled" href={href('sites', site.name)}>
        <strong class="clip">{site.name}</strong>
        <span class="muted clip">{[site.topic, ...site.start.slice(0, 1).map(hostOf)].join(' · ')}</span>
      </a>
    ),
  },
  { head: 'Condition', cell: (site) => <Badge word={site.condition} /> },
  { head: 'Latest', class: 'wide optional', cell: (site) => <Latest site={site} /> },
  { head: 'Records', class: 'figure optional', cell: (site) => formatCount(site.records) },
  {
    head: 'Last run',
    class: 'moment optional',
    cell: (site) => (site.activity ? <Working on={site.activity} /> : <Time at={site.lastRun?.at} />),
  },
];

function FirstSite(): VNode {
  const teach = (
    <Button kind="primary" icon={Plus} href={href('teach')}>
      Add your first site
    </Button>
  );
  return (
    <Card>
      <Empty icon={MousePointerClick} title="No sites yet" action={teach}>
        Paste a shop's address. Rewrap finds its products, and keeps them flowing when the site is redesigned.
      </Empty>
    </Card>
  );
}

export function Sites(): VNode {
  const [{ search, condition = '' }, changeQuery] = useQuery();
  const sites = usePaged<SiteList>(['sites'], { search, condition });
  useSharedTotals(sites.data);
  const tools = (
    <>
      <Segments
        label="Condition"
        options={FILTERS}
        value={condition}
        onChoose={(chosen) => changeQuery({ condition: chosen })}
      />
      <SearchBox label="Search sites" value={search} onSearch={(text) => changeQuery({ search: text })} />
    </>
  );
  return (
    <>
      <Header title="Sites" about="What needs you comes first." />
      <Loaded from={sites}>
        {({ items, totals }) =>
          totals.sites === 0 ? (
            <FirstSite />
          ) : (
            <>
              <Stats
                items={[
                  ['Need attention', formatCount(totals.attention), totals.attention > 0 ? 'bad' : undefined],
                  ['Healthy', formatCount(totals.healthy)],
                  ['Sites', formatCount(totals.sites)],
                  ['Records', formatCount(totals.records)],
                ]}
              />
              <Card tools={tools}>
                {items.length > 0 ? (
                  <Table
                    label="Sites"
                    columns={COLUMNS}
                    rows={items}
                    keyOf={(site) => site.name}
                    paging={sites.paging}
                  />
                ) : (
                  <Empty
                    icon={SearchX}
                    title="No site matches"
                    action={<Button href={href()}>Show all sites</Button>}
                  />
                )}
              </Card>
            </>
          )
        }
      </Loaded>
    </>
  );
}
