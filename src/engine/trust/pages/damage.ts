import { misreadMessage } from '../../page/page.js';
import { isInTeaser } from '../../page/teasers.js';
import type { Tree } from '../../page/tree.js';
import { frameChange } from '../../profile/frame.js';
import { countOf, type Counter } from '../../profile/totals.js';
import type { Wrapper } from '../../profile/wrapper.js';
import { textsOf, valueFields, type RecordText } from '../../values/fields.js';
import { statedOfPage } from '../../values/stated-products.js';
import type { FoundRecord } from '../../wrapper/apply.js';
import { isDoubt } from '../../wrapper/doubt.js';
import type { Reason } from '../verdict.js';
import { placeOfList } from '../witnesses/asides.js';
import type { Hearing } from '../witnesses/hearing.js';

/* Pages on which the rules match, and that are still not what the site meant to send. */

/** How Windows-1252 and Latin-1 show a byte that continues a character in UTF-8. */
const CONTINUING = String.raw`[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]`;
const GARBLED = new RegExp(
  String.raw`[ÂÃÄÅÎÏÐÑ×ØÙ]${CONTINUING}|[à-ï]${CONTINUING}{2}|(?:[РС][\xa1-\xbf‚ЂЃ‡€Њ‹ЏѕЅєёіїј]){2}|\ufffd|\p{Ll}\?\p{Ll}|(?:^|\s)\?{3}`,
  'u',
);
const MIN_NEW_TEXTS = 10;
const NOT_ASCII = /[^ -~]/;

const textValues = ({ fields }: Wrapper, record: RecordText): string[] =>
  valueFields(fields).flatMap(([name, { type }]) => (type === 'text' ? textsOf(record, name) : []));

const skeletonOf = (text: string): string => text.replace(/[^A-Za-z\d]/g, '');

/** One garbled name may be the shop's own mistake. A garbled page has no sound letter left, and garbles what was sound. */
function garbledValue(wrapper: Wrapper, { records }: Hearing): string | undefined {
  const texts = records.flatMap(({ text }) => textValues(wrapper, text)).filter((text) => /[^ ->@-~]/.test(text));
  const garbled = texts.filter((text) => GARBLED.test(text));
  if (!garbled.length || garbled.length <= texts.filter((text) => NOT_ASCII.test(text) && !GARBLED.test(text)).length)
    return undefined;
  const known = wrapper.lexicon.records.flatMap((record) => textValues(wrapper, record));
  if (known.some((text) => GARBLED.test(text))) return undefined;
  const sound = new Set(known.filter((text) => NOT_ASCII.test(text)).map(skeletonOf));
  const isSure = garbled.length > 1 && garbled.some((text) => NOT_ASCII.test(text));
  return garbled.find((text) => isSure || sound.has(skeletonOf(text)));
}

/** A record's own page whose price is that of a card, and of which nothing else says that it is about one record. */
function isList(tree: Tree, { layout, found: [record], records: [extracted], knownAs }: Hearing): boolean {
  if (layout.records.anchor || !record) return false;
  const lead = record.values[layout.records.lead]?.[0];
  const isOfCard = (field: string): boolean => field in record.values && isInTeaser(tree, record.values[field][0].node);
  const borrows = extracted.problems.some((problem) => isDoubt(problem) && isOfCard(problem.field));
  return borrows && !knownAs(extracted) && !statedOfPage(tree, lead?.text).some(({ listed }) => !listed);
}

/** A listing that breaks off shows the start of its frame, and records as far as it goes. With much else it is another design. */
function isOtherDesign(setting: Counter, tree: Tree, { layout, found }: Hearing): boolean {
  const isInPlace = ({ territory: { element } }: FoundRecord): boolean =>
    countOf(setting, placeOfList(tree, tree.parent[element.from])) > 0;
  if (!layout.records.anchor || found.some(isInPlace)) return false;
  const { usual, lost, gained } = frameChange(setting, tree, []);
  return gained.length > Math.max(MIN_NEW_TEXTS, usual - lost.length);
}

export function damageOf(wrapper: Wrapper, tree: Tree, hearing: Hearing): Reason | undefined {
  const { setting } = wrapper.profile;
  const { url } = tree.page;
  const misread = tree.page.isMisread && JSON.stringify(hearing.records.map(({ text }) => text)).includes('\ufffd');
  if (misread) return { code: 'garbled-encoding', message: misreadMessage(tree.page) };
  if (!setting) return undefined;
  if (tree.cutOff && !countOf(setting, 'cutOff') && !isOtherDesign(setting, tree, hearing))
    return { code: 'cut-off', message: `${url} breaks off before its end, which the site's pages never did.` };
  const found = garbledValue(wrapper, hearing);
  if (found) {
    const message = `${url} came in another encoding than it declares: it has "${found}". If that lasts, set the site's charset.`;
    return { code: 'garbled-encoding', message, found };
  }
  if (!isList(tree, hearing)) return undefined;
  return { code: 'not-one-record', message: `${url} shows a list, where the page of one record was expected.` };
}
