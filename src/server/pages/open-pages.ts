import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { InputError } from '../../engine/page/input-error.js';
import type { Page } from '../../engine/page/page.js';
import type { Wrapper } from '../../engine/profile/wrapper.js';
import type { ShownPage } from '../schemas/pages.js';
import type { DefusedPage } from './defuse.js';
import type { PageWorker } from './worker.js';

const MAX_CHARACTERS = 96 * 1024 * 1024;
const KEPT_MS = 60 * 60_000;

export interface OpenPage extends DefusedPage {
  page: Page;
  /** The wrapper last adapted to the page for each topic, for a person to accept. */
  proposals: Map<string, Wrapper>;
}

export interface OpenPages {
  /** Makes a page ready for the browser, with the records that `wrapper` reads from it. */
  show(page: Page, wrapper?: Wrapper): Promise<ShownPage>;
  get(id: string): OpenPage;
}

/** The pages that people are looking at. They stay in this daemon's memory because a request could not carry one back. */
export function createOpenPages(worker: PageWorker): OpenPages {
  const cache = new LRUCache<string, OpenPage>({
    max: 100,
    maxSize: MAX_CHARACTERS,
    sizeCalculation: ({ page, html }) => page.html.length + html.length,
    ttl: KEPT_MS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });
  return {
    async show(page, wrapper) {
      const id = createHash('sha256').update(`${page.url}\n`).update(page.html).digest('hex').slice(0, 32);
      const open = cache.get(id) ?? { ...(await worker.run('defuse', page)), page, proposals: new Map() };
      cache.set(id, open);
      const { origin, pathname, search } = new URL(page.url);
      const elsewhere = open.assets.map((asset) => new URL(asset)).filter((asset) => asset.origin !== origin);
      return {
        id,
        url: origin + pathname + search,
        otherHosts: [...new Set(elsewhere.map((asset) => asset.host))],
        records: wrapper ? await worker.run('read', wrapper, page) : [],
      };
    },
    get(id) {
      const open = cache.get(id);
      if (!open) throw new InputError('page-not-found', 'This page is no longer open. Open it again.', 'page');
      return open;
    },
  };
}
