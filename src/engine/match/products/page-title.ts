import { isHidden, isUnder } from '../../page/cues.js';
import { openGraph } from '../../page/structured-data.js';
import { isInTeaser } from '../../page/teasers.js';
import { fold, nodeText, pageTitle } from '../../page/text.js';
import type { Tree } from '../../page/tree.js';
import { declaredProducts } from '../../values/stated-products.js';
import { PRODUCT, TITLE } from '../../vocabulary/products.js';
import type { Candidate } from './contest.js';
import { isAside, isNamed, likenessTo, nearest, slugOf, landmarksOf } from './cues.js';

export interface TitleCandidate extends Candidate {
  node: number;
  text: string;
}

const MAX_TITLE_NODES = 25;
const MAX_TITLE_LENGTH = 300;
const MAX_CANDIDATES = 400;

/** The headings of a product's page, and the other texts that are named as a title or repeat the page's own. */
export function titleCandidates(tree: Tree): TitleCandidate[] {
  const stated = declaredProducts(tree).flatMap(({ title, listed, source }) =>
    title && !listed && source !== 'open-graph' ? title : [],
  );
  const tabs = [pageTitle(tree), tree.memo(openGraph).title ?? ''];
  const [likeStated, likeTabs] = [stated.slice(0, 3), tabs].map((texts) => texts.map(likenessTo));
  const likeSlug = likenessTo(slugOf(tree.page.url));
  const repeated = fold([...stated, ...tabs].join('|'));
  const { prices, buttons } = landmarksOf(tree);
  const candidates: TitleCandidate[] = [];
  for (let node = 1; node < tree.markupSize && candidates.length < MAX_CANDIDATES; node++) {
    const { name, group } = tree.tag[node];
    if (tree.isText(node) || tree.end[node] - node > MAX_TITLE_NODES || name === 'title' || name === 'option') continue;
    const text = nodeText(tree, node);
    if (text.length < 2 || text.length > MAX_TITLE_LENGTH) continue;
    const isLeaf = tree.end[node] - node === 2;
    const named = isNamed(tree, node, TITLE);
    if (
      !/^h[123]$/.test(name) &&
      !(isLeaf && ((named && isNamed(tree, node, PRODUCT)) || (text.length > 7 && repeated.includes(fold(text)))))
    )
      continue;
    const heading = isUnder(tree, node, (_, at) => tree.tag[at].name === 'h1', 3);
    const inTabs = likeTabs.map((like) => like(text));
    const signals = {
      h1: heading,
      heading: group === 'HTML_HEADING',
      named: named || isNamed(tree, node, TITLE, 2),
      ofProduct: isNamed(tree, node, PRODUCT, 2),
      likeStated: Math.max(0, ...likeStated.map((like) => like(text).alike)),
      likeTab: Math.max(...inTabs.map(({ alike }) => alike)),
      withinTab: Math.max(...inTabs.map(({ within }) => within)),
      likeSlug: likeSlug(text).alike,
      hidden: isHidden(tree, node),
      aside: isAside(tree, node),
      teaser: isInTeaser(tree, node),
      link: isUnder(tree, node, (_, at) => /^(?:a|li)$/.test(tree.tag[at].name), 3),
      farFromPrice: nearest(tree, node, prices),
      farFromButton: nearest(tree, node, buttons),
    };
    candidates.push({ node, text, signals });
  }
  return candidates;
}
