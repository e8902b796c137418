import { stateOfPage } from './check/inspect.js';
import type { Region } from '../match/examples/example.js';
import { spread, uniqueBy } from '../page/statistics.js';
import { InputError } from '../page/input-error.js';
import type { Page, PageLimits } from '../page/page.js';
import { parsePage } from '../page/parse.js';
import type { Tree } from '../page/tree.js';
import { noProposal, type Proposal } from './proposal.js';

const MAX_PAGES = 12;

export const NO_USABLE_PAGE: Proposal = noProposal(
  'no-pages',
  'There is no page to learn from: none was given, or each is a robot check or an error page.',
);

/** The pages that can be learned from: no robot check, error page or empty listing, and no page twice. */
export function usablePages(pages: Iterable<Page>, limits?: Partial<PageLimits>): Tree[] {
  return spread(
    uniqueBy([...pages], ({ html }) => html),
    MAX_PAGES,
  ).flatMap((page) => {
    try {
      const tree = parsePage(page, limits);
      return stateOfPage(tree)?.state === 'unavailable' ? [] : [tree];
    } catch (error) {
      if (error instanceof InputError && error.code.startsWith('page-too-')) return [];
      throw error;
    }
  });
}

const wholePage = (tree: Tree): Region => ({ tree, range: { from: 0, to: tree.size } });

export const regionsOf = (trees: Tree[]): Region[] => trees.map((tree) => tree.memo(wholePage));
