import { GitCommitVertical, Undo2 } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Paged } from '../../../jobs/operations/operations.js';
import type { Site } from '../../../src/server/schemas/sites.js';
import type { Version } from '../../../src/server/schemas/versions.js';
import type { RecordData } from '../../../src/engine/values/fields.js';
import { apiUrl, post } from '../../api/client.js';
import { useResource, type Resource } from '../../api/use-resource.js';
import { Badge } from '../../components/badge.js';
import { EvidenceList } from '../../components/findings.js';
import { Card } from '../../components/layout.js';
import { Empty, Loaded } from '../../components/states.js';
import { Table } from '../../components/table.js';
import { Time, Value } from '../../components/value.js';
import { go } from '../../route.js';
import { Decide } from './consequences.js';

const ORIGINS: Record<Version['origin'], string> = {
  examples: 'Learned from examples',
  repair: 'Repaired after a redesign',
  adapt: 'Found without examples',
  extend: 'Extended with a new field',
  fix: 'One field fixed by hand',
};

export const originOf = ({ origin, beforeFirstRun }: Pick<Version, 'origin' | 'beforeFirstRun'>): string =>
  origin === 'repair' && beforeFirstRun
    ? 'Learned again, since the first rules did not fit every page'
    : ORIGINS[origin];

const inUse = ({ status }: Version): boolean => status === 'current' || status === 'probation';

export const useVersions = (site: string): Resource<Paged<Version>> =>
  useResource(apiUrl(['sites', site, 'versions'], { limit: 500 }), { site });

export const Rollback = ({ site, to }: { site: Site; to: number }): VNode => (
  <Decide
    icon={Undo2}
    site={site}
    decision={{ rollback: to }}
    title={`Roll back to version ${to}?`}
    about="The version in use is withdrawn. Records that the other one reads differently are published as corrections."
    confirm={`Roll back to version ${to}`}
    run={() => post(['sites', site.name, 'rollback'], { version: to }).then(() => go('sites', site.name, 'versions'))}
    done={`Version ${to} is in use.`}
  />
);

function VersionCard({ site, version }: { site: Site; version: Version }): VNode {
  const { number, sample, evidence } = version;
  const title = (
    <span class="row">
      Version {number}
      <Badge word={version.status} />
    </span>
  );
  const columns = Object.keys(site.fields)
    .filter((field) => sample.some((record) => field in record))
    .map((field) => ({ head: field, cell: (record: RecordData) => <Value of={record[field]} /> }));
  return (
    <Card title={title} tools={!inUse(version) && <Rollback site={site} to={number} />}>
      <div class="card-body stack">
        <p class="muted">
          {originOf(version)}
          {version.approved &&
            version.origin !== 'examples' &&
            version.origin !== 'fix' &&
            ', approved by a person'} · <Time at={version.at} />
        </p>
        {evidence.length > 0 && <EvidenceList evidence={evidence} />}
        {number === site.version && site.rules && (
          <details>
            <summary>Its rules in plain words</summary>
            <pre>{site.rules}</pre>
          </details>
        )}
      </div>
      {sample.length > 0 && <Table label={`Sample of version ${number}`} columns={columns} rows={sample} />}
    </Card>
  );
}

export const Versions = ({ site }: { site: Site }): VNode => (
  <Loaded from={useVersions(site.name)}>
    {({ items }) =>
      items.length > 0 ? (
        items.map((version) => <VersionCard key={version.number} site={site} version={version} />)
      ) : (
        <Card>
          <Empty icon={GitCommitVertical} title="No wrapper yet" />
        </Card>
      )
    }
  </Loaded>
);
