import { signatureOf } from '../../page/marks.js';
import { groupBy, sum } from '../../page/statistics.js';
import { fold, nodeText } from '../../page/text.js';
import type { Tree } from '../../page/tree.js';
import { always, frameChange } from '../../profile/frame.js';
import { namingFields } from '../../profile/known-records.js';
import { recordsByValue } from '../../profile/lexicon.js';
import { statedTotal } from '../../profile/stated-total.js';
import { countOf, ratio, type Totals } from '../../profile/totals.js';
import { masked } from '../../profile/traits.js';
import type { Wrapper } from '../../profile/wrapper.js';
import { looksPriced } from '../check/leftovers.js';
import type { Reason } from '../verdict.js';
import { placeOfList } from '../witnesses/asides.js';
import { stateOfPage } from './page-state.js';

/* What a page is on which the rules find nothing. The site's own past tells, and so the page's language does not matter. */

export interface WithoutRecords {
  state: 'empty' | 'missed' | 'unavailable';
  reason: Reason;
  /** Of a `missed` page: the names of known records that it shows, folded. */
  knownNames?: string[];
}

const MIN_LIST_ITEMS = 3;
const MIN_LISTED_LINKS = 6;
/** Characters. A wall says its piece in fewer. */
const LONG_TEXT = 3000;
/** A record's own page, in any design, has this share of the text that such pages had. */
const MIN_OWN_TEXT = 0.4;
const MAX_EMPTY_LIST_TEXT = 200;

function knownNamesOn(tree: Tree, { fields, lexicon }: Wrapper): string[] {
  const indexes = namingFields(fields, lexicon).map((name) => recordsByValue(lexicon, name));
  const found = new Set<string>();
  for (let node = 0; node < tree.markupSize; node++) {
    const text = tree.isText(node) ? fold(nodeText(tree, node)) : '';
    if (indexes.some((index) => index.has(text))) found.add(text);
  }
  return [...found];
}

/** The texts that are neither in a menu nor among those of the usual frame. */
function ownTexts(tree: Tree, frame: Set<string>): number[] {
  const texts: number[] = [];
  for (let node = 1; node < tree.markupSize; node++) {
    if (/^(?:nav|footer|select|title)$/.test(tree.tag[node].name)) node = tree.end[node] - 1;
    else if (tree.isText(node) && !frame.has(masked(nodeText(tree, node)))) texts.push(node);
  }
  return texts;
}

/** Whether some siblings of one kind each hold several of the texts, or many are links. */
function holdsList(tree: Tree, texts: number[]): boolean {
  const held = new Uint32Array(tree.markupSize);
  for (const node of texts) held[node] = 1;
  for (let node = tree.markupSize - 1; node > 0; node--) held[tree.parent[node]] += held[node];
  const holders = [...held.keys()].filter((node) => node > 0 && held[node] > 0 && !tree.isText(node));
  const isLink = (node: number): boolean => [node, node + 1].some((each) => tree.tag[each].name === 'a');
  return [...groupBy(holders, (node) => `${tree.parent[node]} ${signatureOf(tree, node)}`).values()].some(
    (items) =>
      items.filter((node) => held[node] > 1).length >= MIN_LIST_ITEMS ||
      items.filter(isLink).length >= MIN_LISTED_LINKS,
  );
}

function seemsToHoldRecords(tree: Tree, { profile, layouts }: Wrapper, { counts }: Totals, isFramed: boolean): boolean {
  const texts = ownTexts(tree, new Set(always(profile.setting ?? {}, 'frame')));
  const length = sum(texts.map((node) => nodeText(tree, node).length));
  const isPriced = ratio(profile, 'prices', 'records') >= 0.5;
  if (layouts.every(({ records }) => !records.anchor)) {
    if (isPriced) return texts.some((node) => looksPriced(tree, node));
    return (
      length >= Math.min(LONG_TEXT, MIN_OWN_TEXT * ratio(profile, 'recordText', 'pages')) || holdsList(tree, texts)
    );
  }
  const [strays, usualStrays] = [countOf(counts, 'strays'), ratio(profile, 'strays', 'pages')];
  if (isPriced)
    return (
      strays >= usualStrays + 2 || (strays > 0 && (!isFramed || Math.abs(strays - usualStrays) > 0.3 * usualStrays))
    );
  const frameText = ratio(profile, 'frameText', 'pages');
  const more = Math.abs(countOf(counts, 'frameText') - frameText);
  const differs = !isFramed || more > Math.max(0.2 * frameText, 2 * ratio(profile, 'recordText', 'records'));
  return differs && (length > LONG_TEXT || holdsList(tree, texts));
}

/** The list is in its place with next to nothing in it, and nothing new asks to be clicked. */
function showsEmptyList(tree: Tree, { profile: { setting = {} } }: Wrapper, gained: string[]): boolean {
  const elements = [...tree.tag.keys()].filter((node) => node > 0 && node < tree.markupSize && !tree.isText(node));
  const isControl = (node: number): boolean => /^(?:button|form|dialog)$/.test(tree.tag[node].name);
  const asks = (node: number): boolean =>
    tree.tag[node].name === 'button' && gained.includes(masked(nodeText(tree, node)));
  const isEmptyList = (node: number): boolean => {
    if (!countOf(setting, placeOfList(tree, node))) return false;
    // An element such as `main` holds whatever the site has to say.
    const isListOnly = signatureOf(tree, node).includes('.') || /^(?:ul|ol|dl|table)$/.test(tree.tag[node].name);
    const isNotice = (inner: number): boolean =>
      tree.holds(node, inner) && (isControl(inner) || tree.tag[inner].name === 'h1');
    return nodeText(tree, node).length <= (isListOnly ? MAX_EMPTY_LIST_TEXT : 0) && !elements.some(isNotice);
  };
  return elements.some(isEmptyList) && !elements.some(asks);
}

/** Whether a page has the frame that the site's pages always had. A profile that has not seen it goes by its length. */
export function framing({ profile }: Wrapper, tree: Tree, { counts }: Totals): { isFramed: boolean; gained: string[] } {
  if (!profile.setting)
    return { isFramed: countOf(counts, 'frameText') >= 0.5 * ratio(profile, 'frameText', 'pages'), gained: [] };
  const { usual, lost, gained } = frameChange(profile.setting, tree, []);
  return { isFramed: 2 * lost.length <= usual, gained };
}

export function withoutRecords(wrapper: Wrapper, tree: Tree, totals: Totals): WithoutRecords {
  const { profile } = wrapper;
  const { url } = tree.page;
  const usualStrays = ratio(profile, 'strays', 'pages');
  const said = stateOfPage(tree);
  if (said && countOf(totals.counts, 'strays') <= usualStrays + 2) return said;
  const { isFramed, gained } = framing(wrapper, tree, totals);
  const knownNames = knownNamesOn(tree, wrapper);
  if (seemsToHoldRecords(tree, wrapper, totals, isFramed) || knownNames.length > Math.max(1, usualStrays)) {
    const message = `${url} has content, but the rules find no record in it.`;
    return { state: 'missed', reason: { code: 'no-records', message }, knownNames };
  }
  if (!isFramed) {
    const message = `${url} has no records, and does not look like the site's other pages. It may be a wall that asks for consent, an age or patience.`;
    return { state: 'unavailable', reason: { code: 'other-frame', message } };
  }
  const countsNone = (): boolean => statedTotal(tree, { from: 0, to: 0 }, 0, profile.setting).total === 0;
  if (showsEmptyList(tree, wrapper, gained) || countsNone())
    return { state: 'empty', reason: { code: 'nothing-listed', message: `${url} lists nothing.` } };
  const message = `${url} has the site's usual frame, but neither records nor an empty list.`;
  return { state: 'unavailable', reason: { code: 'no-list', message } };
}
