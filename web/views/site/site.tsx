import { Crosshair, Pause, Play, RefreshCw } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Site } from '../../../src/server/schemas/sites.js';
import { apiUrl, post } from '../../api/client.js';
import { useResource } from '../../api/use-resource.js';
import { Action } from '../../components/action.js';
import { Badge, Working } from '../../components/badge.js';
import { Button } from '../../components/button.js';
import { Header } from '../../components/layout.js';
import { nameOfSchedule } from '../../components/schedule.js';
import { Loaded } from '../../components/states.js';
import { capitalised, hostOf } from '../../format.js';
import { href } from '../../route.js';
import { Fix } from './fix.js';
import { Health } from './health.js';
import { RecordHistory } from './record-history.js';
import { Records } from './records.js';
import { RunView } from './run.js';
import { Settings } from './settings.js';
import { Versions } from './versions.js';

const TABS = { health: Health, records: Records, versions: Versions, settings: Settings };

function SiteHeader({ site }: { site: Site }): VNode {
  const { name, paused } = site;
  const badges = (
    <>
      <Badge word={site.condition} />
      {!site.publish && <Badge word="shadow" />}
      {site.activity && <Working on={site.activity} />}
    </>
  );
  const about = (
    <>
      {[site.topic, ...site.start.slice(0, 1).map(hostOf)].join(' · ')} ·{' '}
      {nameOfSchedule(site.schedule) ?? <code>{site.schedule}</code>}
      {site.source === 'file' && ' · Set in the configuration file'}
    </>
  );
  return (
    <Header title={name} trail={[['Sites', href()]]} badges={badges} about={about}>
      {site.version !== undefined && (
        <Button icon={Crosshair} href={href('sites', name, 'fix')}>
          Fix a field
        </Button>
      )}
      <Action
        icon={paused ? Play : Pause}
        run={() => post(['sites', name, paused ? 'resume' : 'pause'])}
        done={paused ? 'The schedule is back on.' : 'The schedule is paused.'}
      >
        {paused ? 'Resume' : 'Pause'}
      </Action>
      <Action icon={RefreshCw} run={() => post(['sites', name, 'run'])} done="A run is queued.">
        Run now
      </Action>
    </Header>
  );
}

function Tab({ site, route: [tab = 'health', key] }: { site: Site; route: string[] }): VNode {
  if (tab === 'fix') return <Fix site={site} />;
  if (tab === 'records' && key) return <RecordHistory key={key} site={site} recordKey={key} />;
  if (tab === 'runs' && key) return <RunView key={key} site={site} id={key} />;
  const tabs = Object.entries(TABS).filter(([name]) => name !== 'settings' || site.settings);
  const Content = tabs.find(([name]) => name === tab)?.[1] ?? Health;
  return (
    <>
      <SiteHeader site={site} />
      <nav class="tabs" aria-label="Views of the site">
        {tabs.map(([target]) => (
          <a href={href('sites', site.name, target)} aria-current={target === tab ? 'page' : undefined}>
            {capitalised(target)}
          </a>
        ))}
        {site.detail && <a href={href('sites', site.detail, 'versions')}>Detail pages</a>}
      </nav>
      <Content site={site} />
    </>
  );
}

export function SiteView({ name, route }: { name: string; route: string[] }): VNode {
  const site = useResource<Site>(apiUrl(['sites', name]), { site: name });
  return (
    <>
      {!site.data && <Header title={name} trail={[['Sites', href()]]} />}
      <Loaded from={site}>{(loaded) => <Tab site={loaded} route={route} />}</Loaded>
    </>
  );
}
