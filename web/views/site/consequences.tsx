import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Consequences } from '../../../src/server/schemas/runs.js';
import type { Site } from '../../../src/server/schemas/sites.js';
import { announceChange } from '../../api/live.js';
import { usePreview, type Previewed } from '../../api/use-post.js';
import { Working } from '../../components/badge.js';
import { Button, type ButtonProps } from '../../components/button.js';
import { ChangeTable, countsText, opOptions } from '../../components/changes.js';
import { Dialog } from '../../components/dialog.js';
import { Segments } from '../../components/inputs.js';
import { Notice } from '../../components/states.js';
import { toast } from '../../components/toasts.js';
import { formatCount, plural } from '../../format.js';

const LABEL = 'What would be published';

export const useConsequences = (site: string, decision?: object): Previewed<Consequences> =>
  usePreview(decision && { path: ['sites', site, 'preview'], body: decision });

/** What the counts alone would hide: a site that is not learned, a run that is held, pages that were not read. */
export function Caveats({ of: { problem, runs } }: { of: Consequences }): VNode | null {
  const [last] = runs;
  if (problem) return <Notice tone="bad">{problem}</Notice>;
  if (!last) return null;
  const { status, reasons, stale } = last.verdict;
  const isUnpublished = last.outcome === 'held' || last.outcome === 'skipped';
  const effect = isUnpublished ? 'would publish nothing' : stale && `would keep the last ${stale.join(' and ')}`;
  return (
    <>
      {effect && (
        <Notice tone="bad">
          The next run would be {status}, and {effect}. {reasons[0]?.message}
        </Notice>
      )}
      {last.warnings.map(({ message }) => (
        <Notice tone="warn">{message}</Notice>
      ))}
    </>
  );
}

function Outcome({ site, of }: { site: Site; of: Consequences }): VNode {
  const [op, setOp] = useState('');
  const changes = of.changes.filter((change) => !op || change.op === op);
  const total = of.added + of.changed + of.removed;
  return (
    <>
      <div class="row between">
        <p role="status">
          <strong>{countsText(of) || 'No record changes'}.</strong> The site would then have{' '}
          {plural(of.records, 'record')}
          {of.records !== site.records && `, where it has ${formatCount(site.records)} now`}.
        </p>
        {opOptions(of).length > 2 && (
          <Segments label="Kind of change" options={opOptions(of)} value={op} onChoose={setOp} />
        )}
      </div>
      <Caveats of={of} />
      {changes.length > 0 && (
        <div class="comparison">
          <ChangeTable label={LABEL} changes={changes} fields={Object.keys(site.fields)} />
        </div>
      )}
      {of.changes.length < total && <p class="muted">Of each kind, only the first are shown.</p>}
    </>
  );
}

/** An earlier answer is never shown for a later question. */
export function Rehearsed({ site, preview }: { site: Site; preview: Previewed<Consequences> }): VNode {
  if (preview.error) return <Notice tone="bad">{preview.error.message}</Notice>;
  if (preview.busy || !preview.data) return <Working on="trying it on every page, without publishing" />;
  return <Outcome site={site} of={preview.data} />;
}

export const ConsequencesCard = ({ site, decision }: { site: Site; decision: object }): VNode => (
  <section class="card" aria-label={LABEL}>
    <div class="card-head">
      <h2>{LABEL}</h2>
    </div>
    <div class="card-body stack">
      <Rehearsed site={site} preview={useConsequences(site.name, decision)} />
    </div>
  </section>
);

interface DecisionProps {
  site: Site;
  decision: object;
  title: string;
  about: string;
  confirm: string;
  run(): Promise<unknown>;
  /** What to say when it has worked. */
  done: string;
}

export function DecisionDialog({
  site,
  decision,
  about,
  run,
  done,
  ...dialog
}: DecisionProps & { onClose(): void }): VNode {
  const preview = useConsequences(site.name, decision);
  async function decide(): Promise<void> {
    await run();
    toast(done);
    announceChange();
  }
  return (
    <Dialog {...dialog} wide disabled={Boolean(preview.error)} onConfirm={decide}>
      <p class="muted">{about}</p>
      <Rehearsed site={site} preview={preview} />
    </Dialog>
  );
}

/** A button for what publishes. It first shows what that would be. */
export function Decide({ icon, ...decision }: DecisionProps & Pick<ButtonProps, 'icon'>): VNode {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button icon={icon} onClick={() => setAsking(true)}>
        {decision.confirm}
      </Button>
      {asking && <DecisionDialog {...decision} onClose={() => setAsking(false)} />}
    </>
  );
}
