import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Consequences } from '../../../src/server/schemas/runs.js';
import { Working } from '../../components/badge.js';
import { Button } from '../../components/button.js';
import { Notice } from '../../components/states.js';
import { missingOfLogin, type SiteSettings } from '../../components/site-form.js';
import { anyOf, formatCount, formatValue, plural } from '../../format.js';
import { Caveats, useConsequences } from '../site/consequences.js';

type NewSite = SiteSettings & { page: string };

/** The fields with no value in the preview: those that the topic has, and those that are dropped. */
type Untaught = Record<'ofTopic' | 'others', string[]>;

/** The trial itself stops after a few pages. */
const CAPPED = 'page-cap';

/** A field that has no value in the preview may still get one: Rewrap knows the parts of a product. */
function UntaughtFields({ names, of: { changes, lacks } }: { names: Untaught; of: Consequences }): VNode | null {
  const sampleOf = (name: string): string =>
    formatValue(changes.find(({ data }) => data?.[name] !== undefined)?.data?.[name]);
  const found = names.ofTopic.filter(sampleOf);
  const left = [...lacks, ...names.others];
  if (changes.length === 0 || found.length + left.length === 0) return null;
  return (
    <Notice tone="info">
      {found.map((name) => (
        <p>
          Rewrap also found {name}, such as <bdi>{sampleOf(name)}</bdi>.
        </p>
      ))}
      {left.length > 0 && (
        <p>No {anyOf(left)} will be read. To have one, cancel and click it, on the list or on a record's own page.</p>
      )}
    </Notice>
  );
}

function Expectation({ of, untaught }: { of: Consequences; untaught: Untaught }): VNode {
  const [run] = of.runs;
  const others = of.runs.map((each) => ({ ...each, warnings: each.warnings.filter(({ code }) => code !== CAPPED) }));
  const goesOn = run?.warnings.some(({ code }) => code === CAPPED);
  const expected =
    goesOn && run.stated && run.stated > of.records
      ? `about ${plural(run.stated, 'record')}, as the shop states`
      : `${goesOn ? 'more than ' : ''}${plural(of.records, 'record')}`;
  return (
    <>
      {of.records > 0 && (
        <Notice tone="good" title={`Expect ${expected}.`}>
          {goesOn
            ? `Rewrap tried the first ${run.pages} pages, with about ${formatCount(Math.round(run.records / run.pages))} on each, and the list goes on.`
            : `Rewrap found ${plural(run.pages, 'page')}, and tried ${run.pages > 1 ? 'them all' : 'it'}.`}
        </Notice>
      )}
      <UntaughtFields names={untaught} of={of} />
      <Caveats of={{ ...of, runs: others }} />
    </>
  );
}

/** The settings that have no bearing on what a run reads are left out. */
const asTried = ({ schedule: _schedule, timezone: _timezone, ...site }: NewSite): NewSite => site;

/** How the first run of a site that is not saved yet would go. Only a person has it tried again: a login may be half typed. */
export function Trial({ site, untaught }: { site: NewSite; untaught: Untaught }): VNode {
  const missing = missingOfLogin(site);
  const [tried, setTried] = useState(missing ? undefined : asTried(site));
  const { data, busy, error } = useConsequences(`trial-${site.page.slice(0, 8)}`, tried && { add: tried });
  if (missing) return <Notice tone="info">{missing}</Notice>;
  if (JSON.stringify(tried) !== JSON.stringify(asTried(site))) {
    const again = <Button onClick={() => setTried(asTried(site))}>Try them</Button>;
    return (
      <Notice tone="info" actions={again}>
        These settings have not been tried.
      </Notice>
    );
  }
  if (error) return <Notice tone="bad">{error.message}</Notice>;
  return busy || !data ? <Working on="trying a few further pages" /> : <Expectation of={data} untaught={untaught} />;
}
