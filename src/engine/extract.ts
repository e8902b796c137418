import type { Page } from './page/page.js';
import { parsePage } from './page/parse.js';
import { checkFormat, type Wrapper } from './profile/wrapper.js';
import { hearPage, withoutDoubted } from './trust/witnesses/hearing.js';
import type { Extracted } from './wrapper/extract.js';

/** The records of a page, in the page's order. */
export function extract(wrapper: Wrapper, page: Page): Extracted[] {
  checkFormat(wrapper);
  return withoutDoubted(hearPage(wrapper, parsePage(page, wrapper.settings.limits), false).records);
}
