import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Consequences } from '../../../src/server/schemas/runs.js';
import { Working } from '../../components/badge.js';
import { Notice } from '../../components/notice.js';
import { formatCount, plural } from '../../format.js';
import { Caveats, useConsequences } from '../site/consequences.js';

const TYPING_PAUSE_MS = 700;
/** The trial itself stops after a few pages. */
const CAPPED = 'page-cap';

function Expectation({ of }: { of: Consequences }): VNode {
  const [run] = of.runs;
  const others = of.runs.map((each) => ({ ...each, warnings: each.warnings.filter(({ code }) => code !== CAPPED) }));
  const goesOn = run?.warnings.some(({ code }) => code === CAPPED);
  return (
    <>
      {of.records > 0 && (
        <Notice tone="good" title={`Expect ${goesOn ? 'more than ' : ''}${plural(of.records, 'record')}.`}>
          {goesOn
            ? `Rewrap tried the first ${run.pages} pages, with about ${formatCount(Math.round(run.records / run.pages))} on each, and the list goes on.`
            : `Rewrap found ${plural(run.pages, 'page')}, and tried ${run.pages > 1 ? 'them all' : 'it'}.`}
        </Notice>
      )}
      <Caveats of={{ ...of, runs: others }} />
    </>
  );
}

/** How the first run of a site that is not saved yet would go. It is tried again when its settings have changed. */
export function Trial({ site }: { site: { page: string } }): VNode {
  const [tried, setTried] = useState(site);
  useEffect(() => {
    const waiting = setTimeout(() => setTried(site), TYPING_PAUSE_MS);
    return () => clearTimeout(waiting);
  }, [JSON.stringify(site)]);
  const { data, busy, error } = useConsequences(`trial-${site.page.slice(0, 8)}`, { add: tried });
  if (error) return <Notice tone="bad">{error.message}</Notice>;
  return busy || !data ? <Working on="trying a few further pages" /> : <Expectation of={data} />;
}
