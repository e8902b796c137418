import { POINTED } from './highlight.js';
import { collapsed } from './page-text.js';
import { allSpots, spotAt, type Spot } from './spot.js';

export interface PointerEvents {
  /** `selection` is the text that the person dragged over, if any. */
  pick(spot: Spot, selection: string): void;
  /** The keyboard has moved to this text. */
  announce(text: string): void;
  enabled(): boolean;
}

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };
const PAGES: Record<string, number> = { PageDown: 0.8, PageUp: -0.8 };

export interface Pointer {
  /** For whatever holds the focus on the page's behalf. */
  onKey(event: KeyboardEvent): void;
  /** Makes the arrow keys go on from this element. */
  moveTo(element: Element): void;
}

/** Lets mouse and keyboard point at a framed page. */
export function attachPointer(page: Document, events: PointerEvents): Pointer {
  let pointed: Spot | undefined;

  function point(spot?: Spot): void {
    pointed?.element.removeAttribute(POINTED);
    spot?.element.setAttribute(POINTED, '');
    pointed = spot;
  }

  function step(by: number): void {
    const spots = allSpots(page);
    const from = spots.findIndex(({ element, text }) => element === pointed?.element && text === pointed.text);
    const next = from < 0 ? spots.find(({ element }) => element.getBoundingClientRect().top >= 0) : spots[from + by];
    if (!next) return;
    point(next);
    next.element.scrollIntoView({ block: 'nearest' });
    events.announce(next.text?.data ?? next.element.getAttribute('alt') ?? 'An image');
  }

  function onKey(event: KeyboardEvent): void {
    if (event.key in STEPS) step(STEPS[event.key]);
    else if (event.key in PAGES) {
      point();
      page.defaultView?.scrollBy(0, PAGES[event.key] * page.defaultView.innerHeight);
    } else if (event.key === 'Enter' && pointed) events.pick(pointed, '');
    else return;
    event.preventDefault();
  }

  const spotOf = (event: MouseEvent): Spot | undefined =>
    events.enabled() ? spotAt(page, event.clientX, event.clientY) : undefined;

  page.addEventListener('mousemove', (event) => point(spotOf(event)));
  page.documentElement.addEventListener('mouseleave', () => point());
  page.addEventListener('keydown', onKey);
  for (const type of ['auxclick', 'dragstart']) page.addEventListener(type, (event) => event.preventDefault());
  page.addEventListener('click', (event) => {
    event.preventDefault();
    const selection = collapsed(String(page.getSelection()));
    const spot = selection ? { element: event.target as Element } : spotOf(event);
    page.getSelection()?.removeAllRanges();
    // The second click of a double one would fill the next field.
    if (spot && event.detail < 2) events.pick(spot, selection);
  });
  return { onKey, moveTo: (element) => point(allSpots(page).find((spot) => element.contains(spot.element))) };
}
