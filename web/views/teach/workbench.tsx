import { ArrowLeft, Check, MousePointerClick } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { PageRecord } from '../../../src/server/schemas/pages.js';
import { Button } from '../../components/button.js';
import { Header } from '../../components/layout.js';
import { Notice } from '../../components/states.js';
import { PageFrame } from '../../picking/page-frame.js';
import { hasValues, valuesAt } from '../../picking/slots.js';
import { ExamplePanel } from './example-panel.js';
import { PageSwitch } from './own-page.js';
import { PreviewTable } from './preview-table.js';
import { RelearnDialog, SaveDialog } from './save-dialog.js';
import type { LessonState } from './saved-lesson.js';
import { useLesson, type Lesson } from './use-lesson.js';

const NO_RECORDS: PageRecord[] = [];

const focusPage = (): void => document.querySelector<HTMLElement>('.page-viewport')?.focus();

function adviceOn({ active, preview, proposed, record, slots, shown }: Lesson): ComponentChildren {
  if (proposed && active) {
    return (
      <>
        Click the right <strong>{active}</strong> of any record on the page.
      </>
    );
  }
  if (proposed) {
    return preview.data?.evidence.some(({ supports }) => !supports)
      ? 'Rewrap found these records, with doubts. Check the preview closely, and click a wrong cell to correct it.'
      : 'Rewrap found these records. Check the preview, then save, or click a wrong cell to correct it.';
  }
  if (shown === 'detail' && !active) return 'Add a field that the list does not show and click its value, or save.';
  if (!active)
    return 'Check the preview, then save. To correct a value, click its cell and then the right value on the page.';
  if (slots.some(({ path, many }) => path === active && many) && valuesAt(record, active).length > 0) {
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

export function Workbench({ first, onLeave }: { first: LessonState; onLeave(): void }): VNode {
  const lesson = useLesson(first);
  const { subject, slots, preview, listPreview, active, pick, row } = lesson;
  const [saving, setSaving] = useState(false);
  const Saving = subject.site ? RelearnDialog : SaveDialog;
  const records = preview.data?.records ?? NO_RECORDS;
  const isSound = ({ busy, error }: Lesson['preview']): boolean => !busy && !error;
  useLayoutEffect(focusPage, []);

  function correct(index: number, path: string): void {
    lesson.correct(index, path);
    // The right value is picked next, so the keyboard goes on from the page.
    focusPage();
  }

  const guidance = (
    <span class="guidance" role="status">
      <MousePointerClick aria-hidden />
      <span>{adviceOn(lesson)}</span>
    </span>
  );
  return (
    <>
      <Header title={subject.site ? `Teach ${subject.site} anew` : 'Add a site'} about={guidance}>
        <Button icon={ArrowLeft} onClick={onLeave}>
          {subject.site ? 'Cancel' : 'Start over'}
        </Button>
        <Button
          kind="primary"
          icon={Check}
          disabled={!listPreview.data?.records.length || ![preview, listPreview].every(isSound)}
          onClick={() => setSaving(true)}
        >
          Save the site
        </Button>
      </Header>
      {subject.remarks?.map((remark) => (
        <Notice tone="info">{remark}</Notice>
      ))}
      <div class="workbench">
        <PageFrame
          title="The page to teach"
          page={lesson.page}
          records={records}
          slots={slots}
          picking={slots.find(({ path }) => path === active)}
          onPick={pick}
          reveal={records[row ?? (lesson.proposed ? 0 : -1)]}
        >
          <PageSwitch lesson={lesson} />
        </PageFrame>
        <ExamplePanel lesson={lesson} />
        <PreviewTable lesson={lesson} onCorrect={correct} />
      </div>
      {saving && <Saving lesson={lesson} onClose={() => setSaving(false)} />}
    </>
  );
}
