import { Check, FileQuestionMark, Undo2, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Review as Proposal } from '../../../src/server/schemas/reviews.js';
import type { Site } from '../../../src/server/schemas/sites.js';
import { apiUrl, post } from '../../api/client.js';
import { useResource } from '../../api/use-resource.js';
import { useSubmit } from '../../api/use-post.js';
import { Action } from '../../components/action.js';
import { Working } from '../../components/badge.js';
import { Button } from '../../components/button.js';
import { EvidenceList } from '../../components/findings.js';
import { Card, Header } from '../../components/layout.js';
import { Notice, Empty, Loaded } from '../../components/states.js';
import { Time } from '../../components/value.js';
import { formatValue } from '../../format.js';
import { PageFrame } from '../../picking/page-frame.js';
import { slotsOf } from '../../picking/slots.js';
import { correctionOf, useCorrection } from '../../picking/use-correction.js';
import { go, href } from '../../route.js';
import { ConsequencesCard } from '../site/consequences.js';
import { originOf, Rollback, useVersions } from '../site/versions.js';

const TRAIL: [string, string][] = [['Review', href('reviews')]];

function Answers({ site, id, busy }: { site: Site; id: string; busy: boolean }): VNode {
  const earlier = useVersions(site.name).data?.items.find((version) => version.status === 'retired');
  const answer = (verb: string): Promise<void> =>
    post(['reviews', site.name, verb], { id }).then(() => go('sites', site.name));
  const reject = {
    title: 'Reject this wrapper?',
    consequence: 'Held runs stay held, and a wrapper that reads the same records is not offered again.',
  };
  return (
    <>
      {busy && <Working on="learning" />}
      {earlier && <Rollback site={site} to={earlier.number} />}
      <Action
        kind="danger"
        icon={X}
        disabled={busy}
        ask={reject}
        run={() => answer('reject')}
        done="The wrapper is rejected."
      >
        Reject
      </Action>
      <Action
        kind="primary"
        icon={Check}
        disabled={busy}
        run={() => answer('approve')}
        done="The wrapper is approved and in use."
      >
        Approve
      </Action>
    </>
  );
}

function Proposed({ site, first }: { site: Site; first: Proposal }): VNode {
  const [proposal, setProposal] = useState(first);
  const { oldPage, newPage } = proposal;
  const { busy, error, submit } = useSubmit();
  const slots = slotsOf(site.fields);
  const change = (verb: string, body: object): Promise<void> =>
    submit(() => post<Proposal>(['reviews', site.name, verb], { ...body, id: proposal.id }).then(setProposal));
  const { picking, onPick, controls, clear } = useCorrection({
    slots,
    except: site.detailFields,
    onChange: (slot, values) =>
      values.length > 0
        ? change('correct', correctionOf(slot, values, newPage?.id))
        : change('undo', { field: slot.path }),
  });
  function undo(field: string): void {
    if (field === picking?.path) clear();
    void change('undo', { field });
  }
  const about = (
    <>
      {originOf(proposal)} · <Time at={proposal.at} /> · Nothing is published until you approve.
    </>
  );
  return (
    <>
      <Header title={site.name} trail={TRAIL} about={about}>
        <Answers site={site} id={proposal.id} busy={busy} />
      </Header>
      <Card padded>
        <div class="row">
          <span class="muted">
            {picking ? 'Click the right value on the new page:' : 'Is a field wrong? Choose it to correct it:'}
          </span>
          <fieldset disabled={busy}>{controls}</fieldset>
        </div>
        {proposal.corrections.map(({ field, value }) => (
          <div class="row">
            <span class="clip">
              Corrected: <strong>{field}</strong> is <bdi>{formatValue(value)}</bdi>
            </span>
            <Button
              kind="quiet"
              icon={Undo2}
              label={`Undo the correction of ${field}`}
              disabled={busy}
              onClick={() => undo(field)}
            >
              Undo
            </Button>
          </div>
        ))}
        {error && <Notice tone="bad">{error.message}</Notice>}
      </Card>
      <div class="side-by-side">
        {oldPage && (
          <PageFrame title="The old page" page={oldPage} slots={slots} reveal={oldPage.records[0]}>
            <strong>Before</strong>
          </PageFrame>
        )}
        {newPage ? (
          <PageFrame
            title="The new page"
            page={newPage}
            slots={slots}
            reveal={first.newPage?.records[0]}
            picking={busy ? undefined : picking}
            onPick={onPick}
          >
            <strong>Now</strong>
          </PageFrame>
        ) : (
          <Empty icon={FileQuestionMark} title="The new page was not saved" />
        )}
      </div>
      {/* A run that is held meanwhile would be published too. */}
      <ConsequencesCard key={site.held.join()} site={site} decision={{ approve: proposal.id }} />
      <Card title="Evidence" padded>
        <EvidenceList evidence={proposal.evidence} />
      </Card>
    </>
  );
}

export function Review({ name }: { name: string }): VNode {
  const site = useResource<Site>(apiUrl(['sites', name]), { site: name });
  const proposal = useResource<Proposal>(apiUrl(['reviews', name]), { live: false });
  return (
    <>
      {!(site.data && proposal.data) && <Header title={name} trail={TRAIL} />}
      <Loaded from={proposal}>
        {(first) => <Loaded from={site}>{(loaded) => <Proposed site={loaded} first={first} />}</Loaded>}
      </Loaded>
    </>
  );
}
