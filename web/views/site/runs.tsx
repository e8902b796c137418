import { ArrowRight } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Paged } from '../../../jobs/operations/operations.js';
import type { Run } from '../../../src/server/schemas/runs.js';
import type { Site } from '../../../src/server/schemas/sites.js';
import { post } from '../../api/client.js';
import { usePaged } from '../../api/use-resource.js';
import { Action } from '../../components/action.js';
import { Badge } from '../../components/badge.js';
import { countsText } from '../../components/changes.js';
import { Reasons } from '../../components/findings.js';
import { Card } from '../../components/layout.js';
import { Loaded } from '../../components/states.js';
import { Table, type Column } from '../../components/table.js';
import { formatCount, formatDuration, formatMoment } from '../../format.js';
import { href } from '../../route.js';
import { Decide } from './consequences.js';

const OUTCOMES: Partial<Record<Run['outcome'], string>> = {
  skipped: 'Nothing published',
  held: 'Held back',
  discarded: 'Discarded',
  superseded: 'Held, and overtaken by a later run',
};

/** What a run did to the published records, leading to those records. */
export function Changes({ site, run }: { site: string; run: Run }): VNode {
  const counts = countsText(run);
  const manner = { released: ', released by hand', shadow: ', in shadow' }[run.outcome as string] ?? '';
  const text = OUTCOMES[run.outcome] ?? (counts || 'No changes') + manner;
  const hasRecords = counts || run.outcome === 'held';
  return (
    <span class={hasRecords ? '' : 'muted'}>
      {hasRecords ? <a href={href('sites', site, 'runs', run.id)}>{text}</a> : text}
    </span>
  );
}

export const Verdicts = ({ run: { firstReading, verdict, complete, outcome } }: { run: Run }): VNode => (
  <div class="verdicts">
    {firstReading && <Badge word={firstReading.verdict.status} />}
    {firstReading && <ArrowRight class="faint" role="img" aria-label="then" />}
    <Badge word={verdict.status} />
    {!complete && !OUTCOMES[outcome] && <Badge word="incomplete" />}
  </div>
);

export function HeldActions({ site, run }: { site: Site; run: Run }): VNode {
  const path = ['sites', site.name, 'runs', run.id];
  const discard = { title: 'Discard this run?', consequence: 'It will not be published, even after a repair.' };
  return (
    <>
      <Decide
        site={site}
        decision={{ release: run.id }}
        title="Release this run?"
        about={`Rewrap judged it ${run.verdict.status}. It is published as it was read, and taken as the new normal.`}
        confirm="Release"
        run={() => post([...path, 'release'])}
        done="The run is published."
      />
      <Action kind="danger" ask={discard} run={() => post([...path, 'discard'])} done="The run is discarded.">
        Discard
      </Action>
    </>
  );
}

const columnsFor = (site: Site): Column<Run>[] => [
  { head: 'Started', class: 'started', cell: ({ at }) => <time dateTime={at}>{formatMoment(at)}</time> },
  { head: 'Verdict', cell: (run) => <Verdicts run={run} /> },
  {
    head: 'Outcome',
    class: 'wide',
    cell: (run) => (
      <div class="titled">
        <Changes site={site.name} run={run} />
        {!run.complete && !OUTCOMES[run.outcome] && (
          <span class="muted">Not every page could be read, so nothing was removed.</span>
        )}
        <div class="muted">
          {run.firstReading && (
            <details>
              <summary>Held back until version {run.wrapper}</summary>
              <Reasons reasons={run.firstReading.verdict.reasons} />
            </details>
          )}
          <Reasons reasons={run.verdict.reasons} />
        </div>
        {site.held.includes(run.id) && (
          <div class="row small">
            <HeldActions site={site} run={run} />
          </div>
        )}
      </div>
    ),
  },
  { head: 'Records', class: 'figure optional', cell: ({ records }) => formatCount(records) },
  { head: 'Pages', class: 'figure optional', cell: ({ pages }) => formatCount(pages) },
  { head: 'Took', class: 'figure optional', cell: ({ durationMs }) => formatDuration(durationMs) },
  { head: 'Version', class: 'figure optional', cell: ({ wrapper }) => wrapper },
];

export function Runs({ site }: { site: Site }): VNode {
  const runs = usePaged<Paged<Run>>(['sites', site.name, 'runs'], { limit: 15 }, { site: site.name });
  return (
    <Card title="Runs">
      <Loaded from={runs}>
        {({ items }) => (
          <Table label="Runs" columns={columnsFor(site)} rows={items} keyOf={(run) => run.id} paging={runs.paging} />
        )}
      </Loaded>
    </Card>
  );
}
