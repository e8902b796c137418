import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { POSITIONS } from '../../engine/match/examples/example.js';
import { InputError } from '../../engine/page/input-error.js';
import type { Page } from '../../engine/page/page.js';
import type { RecordText } from '../../engine/values/fields.js';
import type { Wrapper } from '../../engine/profile/wrapper.js';
import type { LessonPage, LessonPages } from '../../store/dashboard.js';
import type { ShownPage } from '../schemas/pages.js';
import type { Correction } from '../schemas/versions.js';
import type { DefusedPage } from './defuse.js';
import type { PageWorker } from './worker.js';

const MAX_CHARACTERS = 96 * 1024 * 1024;
const KEPT_MS = 60 * 60_000;

export interface OpenPage extends DefusedPage {
  page: Page;
  /** The wrapper last previewed on the page for each topic, for a person to accept. */
  proposals: Map<string, Wrapper>;
}

export interface OpenPages {
  /** Makes a page ready for the browser, with the records that `wrapper` reads from it. */
  show(page: Page, wrapper?: Wrapper): Promise<ShownPage>;
  /** Like `show`, and keeps the page over a restart. */
  showToTeach(lesson: LessonPage): Promise<ShownPage>;
  get(id: string): Promise<OpenPage>;
  /** A click names its element by its offset in one page. The engine takes a path, which outlasts the page. */
  placeExamples(id: string, examples: RecordText[]): Promise<RecordText[]>;
  placeCorrection(correction: Correction): Promise<Omit<Correction, 'page'>>;
}

/** The pages that people are looking at. They stay with the daemon because a request could not carry one back. */
export function createOpenPages(worker: PageWorker, lessonPages: LessonPages): OpenPages {
  const cache = new LRUCache<string, OpenPage>({
    max: 100,
    maxSize: MAX_CHARACTERS,
    sizeCalculation: ({ page, html }) => page.html.length + html.length,
    ttl: KEPT_MS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });

  async function open(id: string, page: Page): Promise<OpenPage> {
    const opened = cache.get(id) ?? { ...(await worker.run('defuse', page)), page, proposals: new Map() };
    cache.set(id, opened);
    return opened;
  }

  async function get(id: string): Promise<OpenPage> {
    const page = cache.get(id)?.page ?? (await lessonPages.read(id))?.page;
    if (!page) throw new InputError('page-not-found', 'This page is no longer open. Open it again.', 'page');
    return open(id, page);
  }

  async function show(page: Page, wrapper?: Wrapper): Promise<ShownPage> {
    const id = createHash('sha256').update(`${page.url}\n`).update(page.html).digest('hex').slice(0, 32);
    const { assets } = await open(id, page);
    const { origin, pathname, search } = new URL(page.url);
    const elsewhere = assets.map((asset) => new URL(asset)).filter((asset) => asset.origin !== origin);
    return {
      id,
      url: origin + pathname + search,
      otherHosts: [...new Set(elsewhere.map((asset) => asset.host))],
      records: wrapper ? await worker.run('read', wrapper, page) : [],
    };
  }

  const placeExamples: OpenPages['placeExamples'] = async (id, examples) =>
    worker.run('withPaths', (await get(id)).page, examples);

  return {
    show,
    get,
    placeExamples,
    async placeCorrection({ page, at, ...correction }) {
      if (page === undefined || at === undefined) return correction;
      const [{ [POSITIONS]: placed }] = await placeExamples(page, [{ [POSITIONS]: { at } }]);
      return { ...correction, ...(placed as RecordText) };
    },
    async showToTeach(lesson) {
      const shown = await show(lesson.page, lesson.found?.wrapper ?? undefined);
      await lessonPages.keep(shown.id, lesson);
      return shown;
    },
  };
}
