import { adapt } from '../../engine/adapt.js';
import { POSITIONS } from '../../engine/match/examples/example.js';
import { relearnField } from '../../engine/correct.js';
import { learn } from '../../engine/learn.js';
import { looksLikeJson } from '../../engine/page/json-reply.js';
import type { Page } from '../../engine/page/page.js';
import { parsePage } from '../../engine/page/parse.js';
import { pathAt } from '../../engine/page/path.js';
import type { RecordText } from '../../engine/values/fields.js';
import { serveTasks } from '../../threads/serve-tasks.js';
import { extract } from '../../engine/extract.js';
import { locate } from '../../engine/wrapper/locate.js';
import type { Wrapper } from '../../engine/profile/wrapper.js';
import type { PageRecord } from '../schemas/pages.js';
import { defuse, type DefusedPage } from './defuse.js';

const JSON_STYLES = `<style>
  body { font: 14px/1.6 monospace }
  json { display: block; margin-left: 2ch }
  json::before { content: attr(class) ': '; color: #777 }
</style>`;

function read(wrapper: Wrapper, page: Page): PageRecord[] {
  const located = locate(wrapper, page);
  return extract(wrapper, page).map((record, index) => ({ ...record, places: located[index].values }));
}

/** The examples with each offset in their `$at` turned into the path of that element. */
function withPaths(page: Page, examples: RecordText[]): RecordText[] {
  const tree = parsePage(page);
  const pathOf = (at: string): string => (/^\d+$/.test(at) ? (pathAt(tree, Number(at)) ?? '') : at);
  const placed = (value: unknown, isPosition: boolean): unknown => {
    if (typeof value === 'string') return isPosition ? pathOf(value) : value;
    if (Array.isArray(value)) return value.map((item) => placed(item, isPosition));
    return Object.fromEntries(
      Object.entries(value as object).map(([name, inner]) => [name, placed(inner, isPosition || name === POSITIONS)]),
    );
  };
  return placed(examples, false) as RecordText[];
}

/** JSON is shown as the markup that the engine reads it as, so that a click means the same element to both. */
function show(page: Page): DefusedPage {
  const tree = looksLikeJson(page.html) ? parsePage(page) : undefined;
  if (!tree?.isJson) return defuse(page);
  const { html, assets } = defuse(tree.page);
  return { html: html + JSON_STYLES, assets };
}

const tasks = { adapt, defuse: show, learn, read, relearnField, withPaths };

export type Tasks = typeof tasks;

export default serveTasks(tasks);
