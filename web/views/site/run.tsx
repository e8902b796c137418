import { History } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Paged } from '../../../jobs/operations/operations.js';
import type { Change } from '../../../src/server/schemas/records.js';
import type { Run } from '../../../src/server/schemas/runs.js';
import type { Site } from '../../../src/server/schemas/sites.js';
import { apiUrl } from '../../api/client.js';
import { usePaged, useResource } from '../../api/use-resource.js';
import { ChangeTable, countsText, opOptions } from '../../components/changes.js';
import { Reasons } from '../../components/findings.js';
import { Segments } from '../../components/inputs.js';
import { Card, Header } from '../../components/layout.js';
import { Notice, Empty, Loaded } from '../../components/states.js';
import { formatMoment, plural } from '../../format.js';
import { href, useQuery } from '../../route.js';
import { ConsequencesCard } from './consequences.js';
import { HeldActions, Verdicts } from './runs.js';

function Published({ site, run }: { site: Site; run: Run }): VNode {
  const [{ op = '' }, changeQuery] = useQuery();
  const changes = usePaged<Paged<Change>>(['sites', site.name, 'runs', run.id, 'changes'], { op }, { live: false });
  const none = countsText(run) ? "The records' histories no longer reach back to this run" : 'It published nothing';
  const kinds = (
    <Segments label="Kind of change" options={opOptions(run)} value={op} onChoose={(op) => changeQuery({ op })} />
  );
  return (
    <Card title="What it published" tools={countsText(run) && kinds}>
      <Loaded from={changes}>
        {({ items }) =>
          items.length > 0 ? (
            <ChangeTable
              label="What it published"
              changes={items}
              fields={Object.keys(site.fields)}
              hrefOf={({ key }) => href('sites', site.name, 'records', key)}
              paging={changes.paging}
            />
          ) : (
            <Empty icon={History} title={none} />
          )
        }
      </Loaded>
    </Card>
  );
}

/** One run with the records that it changed or, while it is held, would change. */
export function RunView({ site, id }: { site: Site; id: string }): VNode {
  const loading = useResource<Run>(apiUrl(['sites', site.name, 'runs', id]), { site: site.name });
  const { data } = loading;
  const isHeld = site.held.includes(id);
  const about =
    data &&
    `${formatMoment(data.at)} · ${plural(data.records, 'record')} on ${plural(data.pages, 'page')} · Version ${data.wrapper}`;
  return (
    <>
      <Header
        title={`Run ${id}`}
        trail={[[site.name, href('sites', site.name)]]}
        badges={data && <Verdicts run={data} />}
        about={about}
      >
        {data && isHeld && <HeldActions site={site} run={data} />}
      </Header>
      <Loaded from={loading}>
        {(run) => (
          <>
            {run.verdict.reasons.length + run.warnings.length > 0 && (
              <Notice tone="warn" title={isHeld ? 'It is held back. Below is what releasing it would do.' : undefined}>
                <Reasons reasons={[...run.verdict.reasons, ...run.warnings]} />
              </Notice>
            )}
            {isHeld ? (
              <ConsequencesCard site={site} decision={{ release: id }} />
            ) : (
              <Published key={run.outcome} site={site} run={run} />
            )}
          </>
        )}
      </Loaded>
    </>
  );
}
