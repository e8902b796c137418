import type { PageRecord } from '../../src/server/schemas/pages.js';
import { rangeOfText } from './page-text.js';
import { hueOf, type Slot } from './slots.js';

const BOXED = 'data-rewrap-boxed';
export const POINTED = 'data-rewrap-pointed';

/** Pages count on their scripts to show themselves, and on style sheets, which may be missing, to size their icons. */
const BASE_RULES = `
  html, body { opacity: 1 !important; visibility: visible !important; }
  html { overflow: auto !important; scroll-behavior: auto !important; }
  * { pointer-events: auto !important; user-select: text !important; animation: none !important; cursor: default !important; }
  :where(svg:not([width])) { width: 1em; height: 1em; }
  [${POINTED}] { outline: 2px solid #4f46e5 !important; outline-offset: 2px !important; cursor: crosshair !important; }`;

const rulesFor = (index: number): string => `
  ::highlight(field-${index}) { background: oklch(0.88 0.11 ${hueOf(index)}); color: #16161d; }
  [${BOXED}="${index}"] { outline: 2px solid oklch(0.7 0.16 ${hueOf(index)}) !important; outline-offset: 1px !important; }`;

export const elementAt = (page: Document, offset: number): Element | null =>
  page.querySelector(`[data-rewrap-at="${offset}"]`);

/** Colours each value's text. A value that is not in the text, such as a link's address, gets a box around its element. */
export function highlight(page: Document, records: PageRecord[], slots: Slot[]): void {
  const view = page.defaultView;
  if (!view) return;
  const sheet = new view.CSSStyleSheet();
  sheet.replaceSync(slots.map((_slot, index) => rulesFor(index)).join('') + BASE_RULES);
  page.adoptedStyleSheets = [sheet];
  view.CSS.highlights.clear();
  for (const element of page.querySelectorAll(`[${BOXED}]`)) element.removeAttribute(BOXED);

  const marked = [...page.querySelectorAll('[data-rewrap-at]')];
  const elements = new Map(marked.map((element) => [Number(element.getAttribute('data-rewrap-at')), element]));
  const places = records.flatMap((record) => record.places);
  slots.forEach((slot, index) => {
    const ranges = new view.Highlight();
    for (const { offset, text } of places.filter((place) => place.field === slot.path)) {
      const element = elements.get(offset);
      const range = element && rangeOfText(element, text);
      if (range) ranges.add(range);
      else element?.setAttribute(BOXED, String(index));
    }
    view.CSS.highlights.set(`field-${index}`, ranges);
  });
}
