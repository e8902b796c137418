import { InputError } from '../../page/input-error.js';
import type { Page } from '../../page/page.js';
import { parsePage } from '../../page/parse.js';
import { spread } from '../../page/statistics.js';
import type { Tree } from '../../page/tree.js';
import { contentOf, measureSetting } from '../../profile/frame.js';
import { emptyLexicon, OWN_PAGE, type Lexicon } from '../../profile/lexicon.js';
import { statedTotal } from '../../profile/stated-total.js';
import { emptyTotals, fillOf, type Totals } from '../../profile/totals.js';
import type { Wrapper } from '../../profile/wrapper.js';
import type { RecordText } from '../../values/fields.js';
import { isDoubt } from '../../wrapper/doubt.js';
import type { Extracted } from '../../wrapper/extract.js';
import { damageOf } from '../pages/damage.js';
import { framing, withoutRecords, type WithoutRecords } from '../pages/no-records.js';
import { refusedByServer, stateOfPage } from '../pages/page-state.js';
import type { Reason } from '../verdict.js';
import { measureLists } from '../witnesses/asides.js';
import { hearPage, withoutDoubted, type Hearing } from '../witnesses/hearing.js';
import { otherTexts, skippedAmong, type Skipped } from './leftovers.js';
import { measurePage } from './measure.js';
import { findSuspicions } from './suspicions.js';

export { stateOfPage, type Skipped };

/** All that the check keeps of a page. */
export interface PageSummary {
  url: string;
  /** `missed`: the page seems to hold records, and none was extracted. */
  state: 'records' | 'empty' | 'missed' | 'unavailable';
  /** Something about it is unusual, so its HTML is worth keeping for a closer look. */
  suspect: boolean;
  reason?: Reason;
  /** Of a `missed` page: the names of known records that it shows, folded. */
  knownNames?: string[];
  /** How many records the page says that its whole listing has. */
  total?: number;
  /** The names of adverts and showcased products that stand among the records, and were left out. */
  asides?: string[];
  /** The values in doubt of a few records. */
  doubted?: RecordText[];
  /** No verdict depends on these. */
  skipped?: Skipped[];
  totals: Totals;
  harvest: Lexicon;
}

export interface Inspection {
  records: Extracted[];
  summary: PageSummary;
}

const HARVESTED_RECORDS = 100;
const OTHER_TEXTS = 12;
/** A notice can pass for this many records at most. */
const FEW_RECORDS = 3;

const without = (url: string, rest: WithoutRecords): Inspection => ({
  records: [],
  summary: { url, suspect: rest.state === 'missed', ...rest, totals: emptyTotals(), harvest: emptyLexicon() },
});

/** Any page has a heading. So a record's own page that gives little more, in markup of its own, may be none. */
function isBare(wrapper: Wrapper, tree: Tree, hearing: Hearing, totals: Totals, suspicions: Reason[]): boolean {
  const [record] = hearing.records;
  const usual = Object.keys(wrapper.fields).filter((name) => fillOf(wrapper.profile, name) > 0.9);
  if (hearing.layout.records.anchor || 2 * usual.filter((name) => name in record.text).length > usual.length)
    return false;
  if (!usual.length || hearing.knownAs(record)) return false;
  return suspicions.some(({ code }) => code === 'template-changed') || !framing(wrapper, tree, totals).isFramed;
}

function harvestOf(tree: Tree, { layout, found, records }: Hearing, learns: boolean): Lexicon {
  const address = !layout.records.anchor && { [OWN_PAGE]: tree.page.url };
  const sure = spread(records, HARVESTED_RECORDS).filter(({ problems }) =>
    problems.every(({ code }) => code === 'ambiguous-value'),
  );
  const limit = found.length > 1 ? OTHER_TEXTS : 3 * OTHER_TEXTS;
  const undoubted = found.filter((_, index) => learns && !records[index].problems.some(isDoubt));
  return {
    records: sure.map(({ text }) => ({ ...text, ...address })),
    others: spread(undoubted, 2).flatMap((record) => otherTexts(record, limit)),
  };
}

/** What a page adds to the profile's setting, and what it tells of its listing. No verdict depends on either. */
function surveyPage({ profile }: Wrapper, tree: Tree, hearing: Hearing, summary: PageSummary): void {
  const { found, records, asides, layout } = hearing;
  const all = [...found, ...asides].sort((one, other) => one.territory.anchor - other.territory.anchor);
  const stated = layout.records.anchor && statedTotal(tree, contentOf(tree, all), found.length, profile.setting);
  const isForeign = records.some(({ problems }) =>
    problems.some((problem) => isDoubt(problem) && problem.cause === 'page'),
  );
  const listed = found.filter((record) => !hearing.strayed.has(record));
  summary.totals.setting = isForeign
    ? { foreign: 1 }
    : { ...measureSetting(tree, all), ...measureLists(tree, listed), ...stated?.counted };
  summary.total = stated?.total;
  summary.skipped = skippedAmong(tree, all);
}

const doubtedValues = ({ problems }: Extracted): RecordText =>
  Object.fromEntries(
    problems.filter((problem) => isDoubt(problem) && problem.text).map(({ field, text }) => [field, text]),
  );

/** Without `learns`, the summary holds only what a verdict needs, and can teach a wrapper nothing. */
export function inspectTree(wrapper: Wrapper, tree: Tree, learns: boolean = false): Inspection {
  const { url } = tree.page;
  const hearing = hearPage(wrapper, tree, learns);
  const { records, asides, layout } = hearing;
  const said = records.length <= FEW_RECORDS ? stateOfPage(tree) : undefined;
  const damage = said?.state === 'unavailable' ? said.reason : damageOf(wrapper, tree, hearing);
  if (damage) return without(url, { state: 'unavailable', reason: damage });
  const totals = measurePage(wrapper, tree, hearing, learns);
  if (!records.length) return without(url, withoutRecords(wrapper, tree, totals));
  const suspicions = findSuspicions(wrapper, totals);
  const instead = isBare(wrapper, tree, hearing, totals, suspicions) && withoutRecords(wrapper, tree, totals);
  if (instead && instead.state === 'unavailable') return without(url, instead);
  const harvest = harvestOf(tree, hearing, learns);
  const summary: PageSummary = { url, state: 'records', suspect: suspicions.length > 0, totals, harvest };
  const doubted = records.filter(({ problems }) => problems.some(isDoubt));
  if (doubted.length) summary.doubted = spread(doubted, FEW_RECORDS).map(doubtedValues);
  if (asides.length) summary.asides = asides.map(({ values }) => values[layout.records.lead]?.[0].text ?? '');
  if (learns) surveyPage(wrapper, tree, hearing, summary);
  return { records: withoutDoubted(records), summary };
}

/** The same for a page as it was fetched, which may be refused or too large to read. */
export function inspectPage(wrapper: Wrapper, page: Page, parse: () => Tree, learns: boolean): Inspection {
  const refusal = refusedByServer(page);
  if (refusal) return without(page.url, { state: 'unavailable', reason: refusal });
  try {
    return inspectTree(wrapper, parse(), learns);
  } catch (error) {
    if (!(error instanceof InputError) || !error.code.startsWith('page-too-')) throw error;
    return without(page.url, { state: 'unavailable', reason: { code: error.code, message: error.message } });
  }
}

/** Extracts a page's records and sums the page up for the check and the profile, in one parse. */
export function inspect(
  wrapper: Wrapper,
  page: Page,
  parse = (): Tree => parsePage(page, wrapper.settings.limits),
): Inspection {
  const { records, summary } = inspectPage(wrapper, page, parse, true);
  // A string cut out of a page keeps the whole page in memory; a copy does not.
  return { records, summary: JSON.parse(JSON.stringify(summary)) as PageSummary };
}
