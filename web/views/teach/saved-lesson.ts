import type { Fields } from '../../../src/engine/values/fields.js';
import type { ShownPage } from '../../../src/server/schemas/pages.js';
import type { Topic } from '../../../src/server/schemas/sites.js';
import type { SiteSettings } from '../../components/site-form.js';
import type { Picked } from '../../picking/slots.js';
import { EMPTY_SHEET, type Sheet } from './sheet.js';

/** What is being taught. Without a topic, a new one is made of the fields that get a value. */
export interface Subject {
  page: ShownPage;
  /** Those that the site is to have. */
  settings: SiteSettings;
  topic?: Topic;
  /** The site that is taught anew. */
  site?: string;
  /** A name for a new one. */
  name?: string;
  /** What Rewrap noticed when it looked at the address. */
  remarks?: string[];
}

export interface LessonState {
  subject: Subject;
  fields: Fields;
  list: Sheet;
  /** While the records are those that Rewrap found by itself: the value clicked for each field that it got wrong. */
  corrections?: Record<string, Picked[]>;
  /** A record's own page, the field whose link led to it, and the id of another record's page. */
  detail?: Sheet & { page: ShownPage; url: string; link: string; alike?: string };
  shown: 'list' | 'detail';
}

const USUAL_FIELDS: Fields = { title: { type: 'text' }, price: { type: 'price' }, url: { type: 'url' } };

export function newLesson(subject: Subject): LessonState {
  const { page, topic } = subject;
  const corrections = page.records.length > 0 ? {} : undefined;
  const shown = { ...subject, page: { ...page, records: [] } };
  return { subject: shown, fields: topic?.fields ?? USUAL_FIELDS, list: EMPTY_SHEET, corrections, shown: 'list' };
}

const keyOf = (site = ''): string => `rewrap.lesson.${site}`;

/** The browser keeps the clicks, and the daemon their pages. What a login types is kept by neither. */
export function keepLesson(lesson: LessonState): void {
  const { settings, site } = lesson.subject;
  const { login } = settings;
  const form = Object.fromEntries(Object.keys(login?.form ?? {}).map((input) => [input, '']));
  const subject = { ...lesson.subject, settings: { ...settings, login: login && { ...login, form } } };
  localStorage.setItem(keyOf(site), JSON.stringify({ ...lesson, subject }));
}

export const keptLesson = (site?: string): LessonState | undefined =>
  JSON.parse(localStorage.getItem(keyOf(site)) ?? 'null') ?? undefined;

export const dropLesson = (site?: string): void => localStorage.removeItem(keyOf(site));
