import { Check } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ShownPage } from '../../../src/server/schemas/pages.js';
import type { FixResult } from '../../../src/server/schemas/reviews.js';
import type { Site } from '../../../src/server/schemas/sites.js';
import type { Correction } from '../../../src/server/schemas/versions.js';
import { apiUrl, post } from '../../api/client.js';
import { usePreview } from '../../api/use-post.js';
import { useResource } from '../../api/use-resource.js';
import { Action } from '../../components/action.js';
import { Working } from '../../components/badge.js';
import { Button } from '../../components/button.js';
import { Card, Header } from '../../components/layout.js';
import { Notice, Loaded } from '../../components/states.js';
import { PageFrame } from '../../picking/page-frame.js';
import { slotsOf } from '../../picking/slots.js';
import { correctionOf, useCorrection } from '../../picking/use-correction.js';
import { go, href } from '../../route.js';
import { ConsequencesCard } from './consequences.js';

export function Fix({ site }: { site: Site }): VNode {
  const path = ['sites', site.name, 'fix'];
  const saved = useResource<ShownPage>(apiUrl(['sites', site.name, 'page']), { live: false });
  const [correction, setCorrection] = useState<Correction | undefined>(undefined);
  const preview = usePreview<FixResult>(correction && { path, body: correction });
  const slots = slotsOf(site.fields);
  const result = preview.error ? undefined : preview.data;
  const shown = result?.page ?? saved.data;
  const { picking, onPick, controls } = useCorrection({
    slots,
    except: site.detailFields,
    onChange: (slot, values) => setCorrection(values.length > 0 ? correctionOf(slot, values, shown?.id) : undefined),
    onChoose: () => setCorrection(undefined),
  });
  const apply = (): Promise<void> =>
    post(path, { ...correction, apply: true }).then(() => go('sites', site.name, 'versions'));

  return (
    <>
      <Header
        title="Fix a field"
        trail={[[site.name, href('sites', site.name)]]}
        about="Choose the field, then click its right value in any record. The other fields keep their rules."
      >
        {preview.busy && <Working on="learning" />}
        {site.detail && <Button href={href('sites', site.detail, 'fix')}>Fix a field of its detail pages</Button>}
        <Action
          kind="primary"
          icon={Check}
          disabled={!result || preview.busy}
          run={apply}
          done="The fix is in use as a new version."
        >
          Apply the fix
        </Action>
      </Header>
      <Loaded from={saved}>
        {(page) => (
          <>
            <Card padded>
              {controls}
              {preview.error && <Notice tone="bad">{preview.error.message}</Notice>}
            </Card>
            <PageFrame title="The saved page" page={shown!} reveal={page.records[0]} {...{ slots, picking, onPick }} />
            {result && !preview.busy && <ConsequencesCard site={site} decision={{ fix: correction }} />}
          </>
        )}
      </Loaded>
    </>
  );
}
