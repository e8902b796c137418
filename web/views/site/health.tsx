import { Hourglass } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Paged } from '../../../jobs/operations/operations.js';
import type { Run } from '../../../src/server/schemas/runs.js';
import type { Site } from '../../../src/server/schemas/sites.js';
import { apiUrl } from '../../api/client.js';
import { useResource } from '../../api/use-resource.js';
import { Chart, type Point } from '../../components/chart.js';
import { Card, Stats } from '../../components/layout.js';
import { Notice, Empty, Loaded } from '../../components/states.js';
import { Time } from '../../components/value.js';
import { anyOf, formatCount, formatShare } from '../../format.js';
import { Runs } from './runs.js';
import { SituationNotice } from './situation.js';

const CHARTED_RUNS = 200;

const Notices = ({ site }: { site: Site }): VNode => (
  <>
    <SituationNotice site={site} />
    {site.lastRun?.warnings.map(({ message }) => (
      <Notice tone="warn">{message}</Notice>
    ))}
    {site.lacks.length > 0 && <p class="muted">No {anyOf(site.lacks)} is read on this site.</p>}
  </>
);

/** A run that saw no catalog has nothing to say of its fields. */
const sawCatalog = (run: Run): boolean => run.verdict.status !== 'unavailable';

/** A run that was read again is charted twice, so that a break stays in sight after its repair. */
const readingsOf = (run: Run): Run[] => (run.firstReading ? [{ ...run, ...run.firstReading }, run] : [run]);

/** The profile knows only the runs of the present version, and those before it were healthy too. */
function healthyPerPage({ healthy }: Site, runs: Run[]): Point['band'] {
  if (!healthy) return undefined;
  const seen = runs
    .filter((run) => run.verdict.status === 'healthy' && run.pages > 0)
    .map((run) => run.records / run.pages);
  return { low: Math.min(healthy.recordsPerPage.low, ...seen), high: Math.max(healthy.recordsPerPage.high, ...seen) };
}

function Charts({ site, oldestFirst }: { site: Site; oldestFirst: Run[] }): VNode {
  const { healthy } = site;
  const runs = oldestFirst.flatMap(readingsOf);
  const perPage = healthyPerPage(site, runs);
  const base = (run: Run): Pick<Point, 'at' | 'mark'> => ({
    at: run.at,
    mark: run.wrapper > 0 && runs[runs.indexOf(run) - 1]?.wrapper !== run.wrapper ? `v${run.wrapper}` : undefined,
  });
  const counts = runs.map((run) => ({
    ...base(run),
    value: run.records,
    alarming: run.verdict.status !== 'healthy' && run.verdict.status !== 'drifting',
    band: perPage && run.pages > 0 ? { low: perPage.low * run.pages, high: perPage.high * run.pages } : undefined,
  }));
  const fillOf = (field: string): Point[] =>
    runs.filter(sawCatalog).map((run) => {
      const [value, band] = [run.fill[field] ?? 0, healthy?.fill[field]];
      return { ...base(run), value, band, alarming: band && run.verdict.status === 'broken' && value < band.low };
    });
  const fields = [...new Set(runs.filter(sawCatalog).flatMap((run) => Object.keys(run.fill)))].filter(
    (field) => !site.lacks.includes(field),
  );
  const legend = (
    <ul class="legend">
      <li class="band">Healthy range</li>
      <li class="mark">New version</li>
      <li class="alarm">Fault</li>
    </ul>
  );
  return (
    <Card
      title={oldestFirst.length > 1 ? `The last ${oldestFirst.length} runs` : 'The first run'}
      tools={legend}
      padded
    >
      <Chart title="Records" points={counts} format={formatCount} height={180} scale="count" />
      <div class="small-charts">
        {fields.map((field) => (
          <Chart
            key={field}
            title={`With ${field}`}
            points={fillOf(field)}
            format={formatShare}
            height={120}
            scale="share"
          />
        ))}
      </div>
    </Card>
  );
}

export function Health({ site }: { site: Site }): VNode {
  const runs = useResource<Paged<Run>>(apiUrl(['sites', site.name, 'runs'], { limit: CHARTED_RUNS }), {
    site: site.name,
  });
  return (
    <>
      <Notices site={site} />
      <Stats
        items={[
          ['Records', formatCount(site.records)],
          ['Last published', <Time at={site.lastPublishedAt} />],
          ['Next run', site.paused ? 'Paused' : <Time at={site.nextRunAt} />],
          [site.probation ? 'Version, on probation' : 'Version', site.version ?? <span class="faint">–</span>],
        ]}
      />
      <Loaded from={runs}>
        {({ items }) =>
          items.length > 0 ? (
            <>
              <Charts site={site} oldestFirst={items.toSorted((a, b) => a.at.localeCompare(b.at))} />
              <Runs site={site} />
            </>
          ) : (
            <Card>
              <Empty icon={Hourglass} title="No run yet">
                The first one starts as soon as the site has a wrapper.
              </Empty>
            </Card>
          )
        }
      </Loaded>
    </>
  );
}
