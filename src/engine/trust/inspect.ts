import { spread } from '../page/statistics.js';
import { InputError } from '../page/input-error.js';
import type { Page } from '../page/page.js';
import { parsePage } from '../page/parse.js';
import { fold, nodeText, pageTitle, visibleText } from '../page/text.js';
import type { Tree } from '../page/tree.js';
import type { FoundRecord } from '../wrapper/apply.js';
import { readTree, type Extracted } from '../wrapper/extract.js';
import type { Wrapper } from '../profile/wrapper.js';
import { countOf } from '../profile/counter.js';
import { findSuspicions } from './suspicions.js';
import { namingFields } from '../profile/known-records.js';
import { otherTexts } from './leftovers.js';
import { emptyLexicon, recordsByValue, type Lexicon } from '../profile/lexicon.js';
import { measurePage } from './measure.js';
import { classifyPage, refusedByServer, type PageState } from './page-state.js';
import { emptyTotals, ratio, type Totals } from '../profile/totals.js';
import type { Reason } from './verdict.js';

/** An element that stands among the records, has their tag, and was not read as one. */
export interface Skipped {
  /** What it and each of its parts say, folded. */
  texts: string[];
  /** It has the class of a record and as many texts, which an advert or a box of other products hardly has. */
  isTwin: boolean;
}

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
const MAX_SKIPPED = 50;
const MAX_NAME_LENGTH = 300;

const classify = (tree: Tree): PageState | undefined =>
  classifyPage(tree.page, { title: pageTitle(tree), text: visibleText(tree) });

/** Says so if a page is a robot check, an error page or an empty listing. */
export const stateOfPage = (tree: Tree): PageState | undefined => tree.memo(classify);

function without(url: string, state: PageSummary['state'], reason: Reason, knownNames?: string[]): Inspection {
  return {
    records: [],
    summary: {
      url,
      state,
      suspect: state === 'missed',
      reason,
      knownNames,
      totals: emptyTotals(),
      harvest: emptyLexicon(),
    },
  };
}

function knownNamesOn(tree: Tree, { fields, lexicon }: Wrapper): string[] {
  const indexes = namingFields(fields, lexicon).map((name) => recordsByValue(lexicon, name));
  const found = new Set<string>();
  for (let node = 0; node < tree.markupSize; node++) {
    const text = tree.isText(node) ? fold(nodeText(tree, node)) : '';
    if (indexes.some((index) => index.has(text))) found.add(text);
  }
  return [...found];
}

/** Tells a page whose records the rules missed from a hub or an empty category, by what it holds beyond the usual frame. */
function seemsToHoldRecords(tree: Tree, wrapper: Wrapper, { counts }: Totals): boolean {
  const { profile, layouts } = wrapper;
  if (layouts.every(({ records }) => !records.anchor)) return true;
  const frameText = ratio(profile, 'frameText', 'pages');
  const reframed = countOf(counts, 'frameText') < 0.5 * frameText;
  if (ratio(profile, 'prices', 'records') >= 0.5) {
    const strays = countOf(counts, 'strays');
    const usual = ratio(profile, 'strays', 'pages');
    if (strays >= usual + 2 || (strays > 0 && (reframed || Math.abs(strays - usual) > 0.3 * usual))) return true;
  } else if (
    Math.abs(countOf(counts, 'frameText') - frameText) >
    Math.max(0.2 * frameText, 2 * ratio(profile, 'recordText', 'records'))
  ) {
    return true;
  }
  return knownNamesOn(tree, wrapper).length > Math.max(1, ratio(profile, 'strays', 'pages'));
}

function skippedAmong(tree: Tree, found: FoundRecord[]): Skipped[] {
  const elements = found
    .map(({ territory }) => territory.element)
    .filter(({ from }) => from > 0 && from < tree.markupSize);
  const taken = new Uint8Array(tree.size);
  for (const { from, to } of elements) taken.fill(1, from, to);
  const tags = new Set(elements.map(({ from }) => tree.tag[from].name));
  const largest = elements.reduce((size, { from, to }) => Math.max(size, to - from), 0);
  const isSkipped = (node: number): boolean =>
    tags.has(tree.tag[node].name) &&
    tree.end[node] - node <= 2 * largest &&
    !taken.subarray(node, tree.end[node]).includes(1);
  const skipped = [...new Set(elements.map(({ from }) => tree.parent[from]))].flatMap((parent) =>
    tree.children(parent).filter(isSkipped),
  );
  if (skipped.length === 0) return [];

  const partsOf = (node: number): number[] => Array.from({ length: tree.end[node] - node }, (_, at) => node + at);
  const buildOf = (node: number): string =>
    `${tree.attribute(node, 'class')} ${partsOf(node).filter((part) => tree.isText(part) && nodeText(tree, part)).length}`;
  const builds = new Set(spread(elements, HARVESTED_RECORDS).map(({ from }) => buildOf(from)));
  return skipped.slice(0, MAX_SKIPPED).map((node) => ({
    texts: [...new Set(partsOf(node).map((part) => fold(nodeText(tree, part))))].filter(
      (text) => text && text.length <= MAX_NAME_LENGTH,
    ),
    isTwin: builds.has(buildOf(node)),
  }));
}

export function inspectTree(wrapper: Wrapper, tree: Tree): Inspection {
  const { url } = tree.page;
  const reading = readTree(wrapper, tree);
  const { records, found } = reading;
  const state = records.length <= FEW_RECORDS ? stateOfPage(tree) : undefined;
  if (state?.state === 'unavailable') return without(url, state.state, state.reason);
  const totals = measurePage(wrapper, tree, reading);
  if (!records.length) {
    const saysSo = state && countOf(totals.counts, 'strays') <= ratio(wrapper.profile, 'strays', 'pages') + 2;
    if (saysSo) return without(url, 'empty', state.reason);
    return seemsToHoldRecords(tree, wrapper, totals)
      ? without(
          url,
          'missed',
          {
            code: 'no-records',
            message: `${url} has content, but the rules find no record in it.`,
          },
          knownNamesOn(tree, wrapper),
        )
      : without(url, 'empty', { code: 'nothing-listed', message: `${url} lists nothing.` });
  }
  const harvest = {
    records: spread(records, HARVESTED_RECORDS)
      .filter(({ problems }) => problems.every(({ code }) => code === 'ambiguous-value'))
      .map(({ text }) => text),
    others: spread(found, 2).flatMap((record) => otherTexts(record, found.length > 1 ? OTHER_TEXTS : 3 * OTHER_TEXTS)),
  };
  return {
    records,
    summary: {
      url,
      state: 'records',
      suspect: findSuspicions(wrapper, totals).length > 0,
      skipped: skippedAmong(tree, found),
      totals,
      harvest,
    },
  };
}

/** Extracts a page's records and sums the page up for the check, in one parse. */
export function inspect(
  wrapper: Wrapper,
  page: Page,
  parse = (): Tree => parsePage(page, wrapper.settings.limits),
): Inspection {
  const refusal = refusedByServer(page);
  if (refusal) return without(page.url, 'unavailable', refusal);
  let inspection: Inspection;
  try {
    inspection = inspectTree(wrapper, parse());
  } catch (error) {
    if (!(error instanceof InputError) || !error.code.startsWith('page-too-')) throw error;
    return without(page.url, 'unavailable', { code: error.code, message: error.message });
  }
  // A string cut out of a page keeps the whole page in memory; a copy does not.
  inspection.summary = JSON.parse(JSON.stringify(inspection.summary)) as PageSummary;
  return inspection;
}
