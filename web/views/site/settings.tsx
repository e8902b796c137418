import { MousePointerClick, Trash2 } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Site } from '../../../src/server/schemas/sites.js';
import { apiUrl, request } from '../../api/client.js';
import { announceChange } from '../../api/live.js';
import { useSubmit } from '../../api/use-post.js';
import { Action } from '../../components/action.js';
import { Button } from '../../components/button.js';
import { Labelled, Select } from '../../components/inputs.js';
import { Notice } from '../../components/states.js';
import {
  AccessSettings,
  PageSettings,
  requireWholeLogin,
  ScheduleSettings,
  type SiteSettings,
} from '../../components/site-form.js';
import { toast } from '../../components/toasts.js';
import { go, href } from '../../route.js';
import { Watches } from './watches.js';

const REPAIR_MODES: [Site['repair'], string][] = [
  ['auto', 'Repair, and publish if the evidence is strong'],
  ['review', 'Repair, and always ask first'],
  ['off', 'Only hold and alert'],
];

const Setting = ({ title, about, children }: { title: string; about: string; children: ComponentChildren }): VNode => (
  <section class="card card-body setting">
    <div>
      <h2>{title}</h2>
      <p class="muted">{about}</p>
    </div>
    {children}
  </section>
);

/** Only what was edited here is sent, and the rest follows the daemon, so a tab that was left open undoes nothing. */
function SettingsForm({ site: loaded, url }: { site: Site; url: string }): VNode {
  // The view is loaded again only after a rest, and until then has the settings from before a save.
  const [saved, setSaved] = useState<Site | undefined>(undefined);
  useEffect(() => setSaved(undefined), [loaded]);
  const site = saved ?? loaded;
  const [edits, setEdits] = useState<SiteSettings>({});
  const { busy, error, submit } = useSubmit();
  const { schedule, timezone } = site;
  const form = {
    settings: { schedule, timezone, ...site.settings, ...edits },
    onChange: (changes: SiteSettings) => setEdits({ ...edits, ...changes }),
  };

  async function save(): Promise<void> {
    requireWholeLogin(edits);
    const unset = Object.entries(edits).flatMap(([name, value]) => (value === undefined ? name : []));
    setSaved(await request<Site>('PATCH', url, { ...edits, unset }));
    setEdits({});
    toast('The settings are saved.');
    announceChange();
  }

  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        void submit(save);
      }}
    >
      <Setting
        title="Pages"
        about="Where its records are, and what it takes to see them. Further pages of a list are followed."
      >
        <div class="stack">
          <PageSettings {...form} />
          <AccessSettings {...form} />
        </div>
      </Setting>
      <Setting title="Harvesting" about="When it runs, and what happens when it breaks.">
        <div class="stack">
          <ScheduleSettings {...form} />
          <Labelled label="After a redesign">
            <Select
              label="After a redesign"
              options={REPAIR_MODES}
              value={edits.repair ?? site.repair}
              onChoose={(repair) => form.onChange({ repair })}
            />
          </Labelled>
        </div>
      </Setting>
      {error && <Notice tone="bad">{error.message}</Notice>}
      <div class="row end">
        <Button kind="primary" submit busy={busy} disabled={Object.keys(edits).length === 0}>
          Save
        </Button>
      </div>
    </form>
  );
}

/** What can be changed of a site that came through the API. The shops of a list of product pages share theirs. */
export function Settings({ site }: { site: Site }): VNode {
  const name = site.partOf ?? site.name;
  const url = apiUrl(['sites', name]);
  const removal = {
    title: `Remove ${name}?`,
    consequence: `It is no longer harvested${site.partOf ? ', at any of its shops' : ''}. Its records and versions stay, and serve again if you add the same shop back.`,
  };
  return (
    <>
      <SettingsForm site={site} url={url} />
      <Setting
        title="Watches"
        about={`Changes on any site of ${site.topic} that you want to be told of through your alert channels.`}
      >
        <Watches site={site} />
      </Setting>
      {!site.partOf && (
        <Setting title="Examples" about="Click a record again to replace all of the site's rules. Its records stay.">
          <Button icon={MousePointerClick} href={href('teach', name)}>
            Teach it anew
          </Button>
        </Setting>
      )}
      <Setting title="Removal" about={removal.consequence}>
        <Action
          kind="danger"
          icon={Trash2}
          ask={removal}
          run={() => request('DELETE', url).then(() => go())}
          done={`${name} is removed.`}
        >
          Remove
        </Action>
      </Setting>
    </>
  );
}
