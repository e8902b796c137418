import { MousePointerClick, Trash2 } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Site } from '../../../src/server/schemas/sites.js';
import { apiUrl, request } from '../../api/client.js';
import { Action } from '../../components/action.js';
import { Button } from '../../components/button.js';
import { Labelled, Select } from '../../components/inputs.js';
import { ScheduleInput } from '../../components/schedule.js';
import { go, href } from '../../route.js';

const REPAIR_MODES: [Site['repair'], string][] = [
  ['auto', 'Repair, and publish if the evidence is strong'],
  ['review', 'Repair, and always ask first'],
  ['off', 'Only hold and alert'],
];

/** The file's sites are changed in the file, and detail pages with their site. */
export const isEditable = ({ source, name }: Site): boolean => source === 'api' && !name.endsWith('.detail');

const Setting = ({ title, about, children }: { title: string; about: string; children: ComponentChildren }): VNode => (
  <section class="card card-body setting">
    <div>
      <h2>{title}</h2>
      <p class="muted">{about}</p>
    </div>
    {children}
  </section>
);

/** What can be changed of a site that came through the API. */
export function Settings({ site }: { site: Site }): VNode {
  const url = apiUrl(['sites', site.name]);
  const [schedule, setSchedule] = useState(site.schedule);
  const [repair, setRepair] = useState(site.repair);
  const removal = {
    title: `Remove ${site.name}?`,
    consequence: 'It is no longer harvested. Its records and versions stay, and serve again if you add it back.',
  };
  return (
    <>
      <Setting title="Harvesting" about={`Times are in ${site.timezone ?? 'UTC'}.`}>
        <div class="stack">
          <ScheduleInput value={schedule} onChange={setSchedule} />
          <Labelled label="After a redesign">
            <Select label="After a redesign" options={REPAIR_MODES} value={repair} onChoose={setRepair} />
          </Labelled>
          <div class="row">
            <Action
              kind="primary"
              run={() => request('PATCH', url, { schedule, repair })}
              done="The settings are saved."
            >
              Save
            </Action>
          </div>
        </div>
      </Setting>
      <Setting title="Examples" about="Click a record again to replace all of the site's rules. Its records stay.">
        <Button icon={MousePointerClick} href={href('teach', site.name)}>
          Teach it anew
        </Button>
      </Setting>
      <Setting title="Removal" about={removal.consequence}>
        <Action
          kind="danger"
          icon={Trash2}
          ask={removal}
          run={() => request('DELETE', url).then(() => go())}
          done={`${site.name} is removed.`}
        >
          Remove
        </Action>
      </Setting>
    </>
  );
}
