import type { VNode } from 'preact';
import type { ShownPage } from '../../../src/server/schemas/pages.js';
import { post } from '../../api/client.js';
import { useSubmit } from '../../api/use-post.js';
import { Spinner } from '../../components/button.js';
import { Segments } from '../../components/inputs.js';
import { requireWholeLogin } from '../../components/site-form.js';
import { toast } from '../../components/toasts.js';
import { namesAnImage, slotsOf } from '../../picking/slots.js';
import { EMPTY_SHEET } from './sheet.js';
import { except, type Lesson } from './use-lesson.js';

const PAGES: [Lesson['shown'], string][] = [
  ['list', 'The list'],
  ['detail', "A record's own page"],
];

async function openOwnPage({ subject, taught, listPreview, row = 0 }: Lesson): Promise<Lesson['detail']> {
  const link = slotsOf(taught.list).find(
    ({ path, type, many }) => type === 'url' && !many && !namesAnImage(path),
  )?.path;
  const records = listPreview.data?.records ?? [];
  const urls = link ? [...records.slice(row), ...records].map(({ data }) => data[link]).filter(Boolean) : [];
  const [url, otherUrl] = new Set(urls);
  if (!link || typeof url !== 'string')
    throw new Error("First click a record's link on the list, for a field such as url.");
  const { site, settings } = subject;
  requireWholeLogin(settings);
  const open = (address: unknown): Promise<ShownPage> => post(['pages'], { url: address, site, settings });
  // The daemon learns from several such pages. One alone does not tell a record's table of facts from a list.
  const [page, other] = await Promise.all([open(url), otherUrl ? open(otherUrl).catch(() => undefined) : undefined]);
  return { ...EMPTY_SHEET, url, link, page, alike: other?.id };
}

/** Goes between the list and the page of one of its records, where the fields that the list lacks are clicked. */
export function PageSwitch({ lesson }: { lesson: Lesson }): VNode {
  const { busy, submit } = useSubmit();

  async function show(shown: Lesson['shown']): Promise<void> {
    if (shown === 'list') return lesson.update({ shown }, {});
    const lacking = slotsOf(except(lesson.fields, { ...lesson.taught.list, ...lesson.taught.detail }));
    const active = (lacking.find(({ path }) => path === lesson.active) ?? lacking.at(0))?.path;
    const detail = lesson.detail?.examples.length ? lesson.detail : await openOwnPage(lesson);
    lesson.update({ shown, detail }, { active });
  }
  const choose = (shown: Lesson['shown']): Promise<void> =>
    submit(() => show(shown).catch(({ message }: Error) => toast(message, 'bad')));

  return (
    <>
      <Segments label="The page shown" options={PAGES} value={lesson.shown} onChoose={choose} />
      {busy && <Spinner />}
    </>
  );
}
