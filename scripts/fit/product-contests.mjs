// The contests of `discover` on a labelled shop: its candidates, each marked right or not.
import { sampleOf } from '../../dist/src/engine/columns/records.js';
import { CardColumns, linkColumns, titleColumns } from '../../dist/src/engine/match/products/list-columns.js';
import { listCandidates } from '../../dist/src/engine/match/products/product-lists.js';
import { pathOf } from '../../dist/src/engine/page/teasers.js';
import { productPageCandidate } from '../../dist/src/engine/match/products/match-products.js';
import { rank } from '../../dist/src/engine/match/products/contest.js';
import { priceCandidates } from '../../dist/src/engine/match/products/page-price.js';
import { titleCandidates } from '../../dist/src/engine/match/products/page-title.js';
import { parsePage } from '../../dist/src/engine/page/parse.js';
import { fold, nodeText, resolveUrl } from '../../dist/src/engine/page/text.js';

const signed = (favouring, against) =>
  Object.fromEntries([
    ...favouring.split(/\s+/).map((name) => [name, 1]),
    ...against.split(/\s+/).map((name) => [name, -1]),
  ]);
export const treeOf = (page) => (page.tree ??= parsePage(page));
const marked = (candidates, isRight) =>
  candidates.map((candidate) => ({ signals: candidate.signals, right: isRight(candidate) }));
const ofProductPages = (contestOf) => (shop) =>
  shop.isList ? [] : shop.pages.map((page) => contestOf(treeOf(page), page.records[0]));

/** A title may come with or without its brand, or cut short. */
function isSameTitle(one = '', other = '') {
  const [short, long] = [one, other]
    .map((text) => fold(text).replace(/\.{3}$/, ''))
    .sort((a, b) => a.length - b.length);
  return long.includes(short) && short.length >= 0.6 * long.length;
}

const RIGHT = 0.9;
const listPages = (shop) => shop.pages.slice(0, 2);
const answersOf = (shop, tree) => shop.pages.find((page) => page.tree === tree).records;

/** The labelled record that an element is, if it holds exactly one: by its link, or else by its title. */
function answerIn(shop, { tree, element }) {
  const nodes = Array.from({ length: element.to - element.from }, (_, at) => element.from + at);
  const links = new Set(
    nodes.flatMap((node) => (tree.attribute(node, 'href') ? resolveUrl(tree, tree.attribute(node, 'href')) : [])),
  );
  const text = fold(nodeText(tree, element.from));
  const held = answersOf(shop, tree).filter(({ title, url }) => (url ? links.has(url) : text.includes(fold(title))));
  const titled = held.length > 1 ? held.filter(({ title }) => text.includes(fold(title))) : held;
  return new Set(titled.map(({ title }) => title)).size === 1 ? titled[0] : undefined;
}

/** A shop's candidate lists, each with the F-measure of its records. */
export function listsOf(shop) {
  const wanted = listPages(shop).flatMap((page) => page.records);
  return (shop.lists ??= listCandidates(listPages(shop).map(treeOf)).map((candidate) => {
    const found = candidate.list.records.flatMap((record) => answerIn(shop, record) ?? []);
    const hits = Math.min(
      found.length,
      new Set(found).size + wanted.length - new Set(wanted.map(({ title, url }) => title + url)).size,
    );
    return { ...candidate, accuracy: (2 * hits) / (candidate.list.records.length + wanted.length) };
  }));
}

/** A contest among the columns of a shop's best list, won by those that give most records their labelled value. */
const ofColumns = (candidatesOf, isRight) => (shop) => {
  const [best] = shop.isList ? listsOf(shop).toSorted((one, other) => other.accuracy - one.accuracy) : [];
  if (!(best?.accuracy > 0.6)) return [];
  const columns = (shop.columns ??= new CardColumns(sampleOf(best.list)));
  const answers = columns.records.map((record) => answerIn(shop, record));
  const accuracyOf = ({ column }) =>
    answers.filter((answer, at) => answer && column[at] && isRight(answer, column[at].text)).length /
    answers.filter(Boolean).length;
  const candidates = candidatesOf(columns, shop);
  const top = Math.max(0.7, ...(candidates ?? []).map(accuracyOf));
  return candidates ? [marked(candidates, (candidate) => accuracyOf(candidate) >= top - 0.03)] : [];
};

/** A contest among titles as it would be where links are numbers, and pictures have no text. */
const unechoed = (contest) =>
  contest.map(({ signals, right }) => ({ right, signals: { ...signals, likeSlug: 0, likeAlt: 0, stated: 0 } }));

/** Without such contests, the best of a poor lot would be sure. */
const withoutWinners = (contest) =>
  contest.filter(({ right, signals }) => !right && signals.likeSlug < 0.5 && signals.likeAlt < 0.5);

export const CONTESTS = {
  list: {
    signs: signed(
      'count beforePager stated ofLongest pricesCovered priced linked pictured ownLinks onEveryPage oneTag ofProducts ofResults',
      'beforeHeading ownHeading leavesOut few alternating sameOnAllPages mixed partlyAside uneven repeats inCarousel aside hidden holdsRecords incomplete',
    ),
    contestsOf: (shop) => {
      const lists = shop.isList ? listsOf(shop) : [];
      const top = Math.max(RIGHT, ...lists.map(({ accuracy }) => accuracy));
      return shop.isList ? [marked(lists, ({ accuracy }) => accuracy >= top - 0.02)] : [];
    },
  },
  listTitle: {
    signs: signed(
      'filled distinct shown heading link named likeSlug likeAlt stated',
      'ofSharedLink cutShort namedOtherwise holdsPrice severalBlocks sharedOpening hidden short long afterName',
    ),
    contestsOf: (shop) =>
      ofColumns(titleColumns, ({ title }, text) => isSameTitle(title, text))(shop).flatMap((contest) => [
        contest,
        unechoed(contest),
        ...(shop.isWhole && shop.fold === 0 ? [withoutWinners(contest)] : []),
      ]),
  },
  listLink: {
    signs: signed('filled distinct ofTitle ofPicture likeTitle repeated', 'fragment samePage namedOtherwise'),
    contestsOf: ofColumns(
      (columns, shop) =>
        shop.fields.url && linkColumns(columns, rank('listTitle', titleColumns(columns))[0]?.column ?? []),
      ({ url = '' }, text) => pathOf(url) === pathOf(text),
    ),
  },
  pageTitle: {
    signs: signed(
      'h1 heading named ofProduct likeStated likeTab withinTab likeSlug',
      'hidden aside teaser link farFromPrice farFromButton',
    ),
    contestsOf: ofProductPages((tree, right) =>
      marked(
        titleCandidates(tree),
        ({ text, signals }) => !signals.link && right.title.some((title) => isSameTitle(title, text)),
      ),
    ),
  },
  pagePrice: {
    signs: signed(
      'declared inState undercutsDeclared inForce hasOldPrice reduced named ofProduct first repeated',
      `againstDeclared farFromDeclared former otherRole beforeTax unmarked hidden inSentence mentioned inLink teaser aside advertised beforeTitle
      farFromTitle outsideClosest farFromButton`,
    ),
    contestsOf: ofProductPages((tree, right) =>
      marked(
        priceCandidates(tree, rank('pageTitle', titleCandidates(tree))[0]),
        ({ amount, signals }) => !signals.teaser && right.price.includes(amount.price.amount),
      ),
    ),
  },
  productPage: {
    signs: signed(
      'stated statedAsShown graph h1 buttonNear code priceSure pictured addressLikeListed',
      `manyStated titleOfCard priceOfCard priceAside priceRepeats priceFar priceInSentence listLength listShare listPaged priceInList`,
    ),
    contestsOf: (shop) => {
      const [list] = rank('list', shop.isList ? listsOf(shop) : listCandidates([treeOf(shop.pages[0])]));
      return [marked([productPageCandidate(treeOf(shop.pages[0]), list)], () => !shop.isList)];
    },
  },
};
