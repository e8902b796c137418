import { ArrowLeft, Check, MousePointerClick } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { PageRecord } from '../../../src/server/schemas/pages.js';
import { Working } from '../../components/badge.js';
import { Button } from '../../components/button.js';
import { Header } from '../../components/layout.js';
import { PageFrame } from '../../picking/page-frame.js';
import { hasValues, textsAt } from '../../picking/slots.js';
import { ExamplePanel } from './example-panel.js';
import { PreviewTable } from './preview-table.js';
import { RelearnDialog, SaveDialog } from './save-dialog.js';
import { useLesson, type Lesson, type Subject } from './use-lesson.js';

const NO_RECORDS: PageRecord[] = [];

const focusPage = (): void => document.querySelector<HTMLElement>('.page-viewport')?.focus();

function adviceOn({ active, preview, proposed, record, slots }: Lesson): ComponentChildren {
  if (proposed && preview.data?.records.length && !hasValues(record)) {
    return preview.data.evidence.every(({ supports }) => supports)
      ? "Adapted from the topic's other sites. Check the preview, then save, or click a wrong cell to correct it."
      : "Adapted from the topic's other sites, with doubts. Check the preview closely, and click a wrong cell to correct it.";
  }
  if (!active)
    return 'Check the preview, then save. To correct a value, click its cell and then the right value on the page.';
  if (slots.some(({ path, many }) => path === active && many) && textsAt(record, active).length > 0) {
    return (
      <>
        Click a further <strong>{active}</strong> of this record, or choose the next field.
      </>
    );
  }
  return (
    <>
      Click the <strong>{active}</strong> of {hasValues(record) ? 'this' : 'a'} record on the page.
    </>
  );
}

function Guidance({ lesson }: { lesson: Lesson }): VNode {
  if (lesson.proposed && lesson.preview.busy)
    return <Working on="looking for records like those of the topic's other sites" />;
  return (
    <span class="guidance" role="status">
      <MousePointerClick aria-hidden />
      <span>{adviceOn(lesson)}</span>
    </span>
  );
}

export function Workbench({ subject, onLeave }: { subject: Subject; onLeave(): void }): VNode {
  const lesson = useLesson(subject);
  const { slots, preview, active, pick } = lesson;
  const [saving, setSaving] = useState(false);
  const [corrected, setCorrected] = useState<PageRecord | undefined>(undefined);
  const Saving = subject.site ? RelearnDialog : SaveDialog;
  const records = preview.data?.records ?? NO_RECORDS;
  useLayoutEffect(focusPage, []);

  function correct(row: PageRecord, path: string): void {
    lesson.correct(row.text, path);
    setCorrected(row);
    // The right value is picked next, so the keyboard goes on from the page.
    focusPage();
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
      {saving && <Saving subject={subject} lesson={lesson} onClose={() => setSaving(false)} />}
    </>
  );
}
