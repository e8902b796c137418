import { Settings2, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Site } from '../../../src/server/schemas/sites.js';
import { apiUrl, request } from '../../api/client.js';
import { announceChange } from '../../api/live.js';
import { Action } from '../../components/action.js';
import { Button } from '../../components/button.js';
import { Dialog } from '../../components/dialog.js';
import { Labelled, Select } from '../../components/inputs.js';
import { ScheduleInput } from '../../components/schedule.js';
import { go } from '../../route.js';

const REPAIR_MODES: [Site['repair'], string][] = [
  ['auto', 'Repair, and publish if the evidence is strong'],
  ['review', 'Repair, and always ask first'],
  ['off', 'Only hold and alert'],
];

/** The file's sites are changed in the file, and detail pages with their site. */
export const isEditable = ({ source, name }: Site): boolean => source === 'api' && !name.endsWith('.detail');

function SettingsDialog({ site, onClose }: { site: Site; onClose(): void }): VNode {
  const [schedule, setSchedule] = useState(site.schedule);
  const [repair, setRepair] = useState(site.repair);
  const save = (): Promise<void> =>
    request('PATCH', apiUrl(['sites', site.name]), { schedule, repair }).then(() => announceChange());
  return (
    <Dialog title={`Settings of ${site.name}`} confirm="Save" onConfirm={save} onClose={onClose}>
      <ScheduleInput value={schedule} onChange={setSchedule} />
      <Labelled label="After a redesign">
        <Select label="After a redesign" options={REPAIR_MODES} value={repair} onChoose={setRepair} />
      </Labelled>
    </Dialog>
  );
}

/** What can be changed of a site that came through the API. */
export function Settings({ site }: { site: Site }): VNode {
  const [open, setOpen] = useState(false);
  const ask = {
    title: `Remove ${site.name}?`,
    consequence: 'It is no longer harvested. Its records and versions stay, and serve again if you add it back.',
  };
  const remove = (): Promise<void> => request('DELETE', apiUrl(['sites', site.name])).then(() => go());
  return (
    <>
      <Action kind="danger" icon={Trash2} ask={ask} run={remove} done={`${site.name} is removed.`}>
        Remove
      </Action>
      <Button icon={Settings2} onClick={() => setOpen(true)}>
        Settings
      </Button>
      {open && <SettingsDialog site={site} onClose={() => setOpen(false)} />}
    </>
  );
}
