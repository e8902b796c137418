import { Check } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ShownPage } from '../../../src/server/schemas/pages.js';
import type { FixResult } from '../../../src/server/schemas/reviews.js';
import type { Site } from '../../../src/server/schemas/sites.js';
import { apiUrl, post } from '../../api/client.js';
import { usePreview } from '../../api/use-preview.js';
import { useResource } from '../../api/use-resource.js';
import { Action } from '../../components/action.js';
import { Working } from '../../components/badge.js';
import { Comparison } from '../../components/comparison.js';
import { Card, Header } from '../../components/layout.js';
import { Notice } from '../../components/notice.js';
import { Loaded } from '../../components/states.js';
import { PageFrame } from '../../picking/page-frame.js';
import { slotsOf } from '../../picking/slots.js';
import { useCorrection, type Correction } from '../../picking/use-correction.js';
import { go, href } from '../../route.js';

export function Fix({ site }: { site: Site }): VNode {
  const path = ['sites', site.name, 'fix'];
  const saved = useResource<ShownPage>(apiUrl(['sites', site.name, 'page']), { live: false });
  const [correction, setCorrection] = useState<Correction | undefined>(undefined);
  const preview = usePreview<FixResult>(correction && { path, body: correction });
  const slots = slotsOf(site.fields);
  const { picking, onPick, controls } = useCorrection(slots, setCorrection);
  const result = preview.error ? undefined : preview.data;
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
            <PageFrame
              title="The saved page"
              page={result?.page ?? page}
              reveal={page.records[0]}
              {...{ slots, picking, onPick }}
            />
            {result && <Comparison title="What would change" pairs={result.pairs} fields={Object.keys(site.fields)} />}
          </>
        )}
      </Loaded>
    </>
  );
}
