import { ArrowLeft, Check, MousePointerClick } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { PageRecord } from '../../../src/server/schemas/pages.js';
import { Working } from '../../components/badge.js';
import { Button } from '../../components/button.js';
import { Header } from '../../components/layout.js';
import { PageFrame } from '../../picking/page-frame.js';
import { ExamplePanel } from './example-panel.js';
import { PreviewTable } from './preview-table.js';
import { SaveDialog } from './save-dialog.js';
import { useLesson, type Lesson, type Subject } from './use-lesson.js';

const NO_RECORDS: PageRecord[] = [];

function Guidance({ lesson: { active, preview, proposed, examples, draft } }: { lesson: Lesson }): VNode {
  if (proposed && preview.busy) return <Working on="looking for records like those of the topic's other sites" />;
  const offered = proposed && preview.data?.records.length && Object.keys(draft).length === 0;
  return (
    <span class="guidance" role="status">
      <MousePointerClick aria-hidden />
      {offered ? (
        <span>
          Adapted from the topic's other sites. Check the preview, then save, or click a wrong cell to correct it.
        </span>
      ) : active ? (
        <span>
          Click the <strong>{active}</strong> of {examples.length > 0 || proposed ? 'this' : 'any one'} record on the
          page.
        </span>
      ) : (
        <span>
          Check the preview, then save. To correct a value, click its cell and then the right value on the page.
        </span>
      )}
    </span>
  );
}

export function Workbench({ subject, onLeave }: { subject: Subject; onLeave(): void }): VNode {
  const lesson = useLesson(subject);
  const { slots, preview, active, pick } = lesson;
  const [saving, setSaving] = useState(false);
  const [corrected, setCorrected] = useState<PageRecord | undefined>(undefined);
  const records = preview.data?.records ?? NO_RECORDS;

  function correct(row: PageRecord, path: string): void {
    lesson.correct(row.text, path);
    setCorrected(row);
    // The right value is picked next, so the keyboard goes on from the page.
    document.querySelector<HTMLElement>('.page-viewport')?.focus();
  }

  return (
    <>
      <Header title="Teach a site" about={<Guidance lesson={lesson} />}>
        <Button icon={ArrowLeft} onClick={onLeave}>
          Another page
        </Button>
        <Button
          kind="primary"
          icon={Check}
          disabled={records.length === 0 || preview.busy || Boolean(preview.error)}
          onClick={() => setSaving(true)}
        >
          Save the site
        </Button>
      </Header>
      <div class="workbench">
        <PageFrame
          title="The page to teach"
          page={subject.page}
          records={records}
          slots={slots}
          picking={slots.find(({ path }) => path === active)}
          onPick={pick}
          reveal={corrected ?? (lesson.proposed ? records[0] : undefined)}
        />
        <ExamplePanel lesson={lesson} topic={subject.topic?.name} />
        <PreviewTable lesson={lesson} onCorrect={correct} />
      </div>
      {saving && <SaveDialog subject={subject} lesson={lesson} onClose={() => setSaving(false)} />}
    </>
  );
}
