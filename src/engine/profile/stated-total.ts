import { isUnder } from '../page/cues.js';
import { nodeText } from '../page/text.js';
import type { Range, Tree } from '../page/tree.js';
import { countOf, type Counter } from './totals.js';
import { masked } from './traits.js';
import { withPlainDigits } from '../values/numeral.js';
import { LISTED_THINGS, OTHER_COUNT, TOTAL } from '../vocabulary/totals.js';

/* How many records a listing says that it has. The figures often tell by themselves: in "1-24 … 130" beside 24 records. */

/** A text near the list with whole numbers in it. */
interface Statement {
  /** The element that holds the first number. */
  element: number;
  text: string;
  numbers: number[];
}

/** How many nodes before and after the list are searched. */
const REACH = 500;
const MAX_LINE_NODES = 14;
const MAX_LINE_LENGTH = 100;
const WHOLE_NUMBER = /\d{1,3}(?:[.,' ]\d{3})+(?!\d)|\d+/g;
const SPAN = /(\d+) ?(?:[-–—~〜～]|\p{L}{1,3}) ?(?=(\d+))/gu;
/** A count of fewer records is as likely a page's number. */
const MIN_SHOWN = 5;
const [COUNTED, LEARNED] = ['count ', 'total '];

const isControl = (tree: Tree, node: number): boolean => /^(?:a|button|label|select|option)$/.test(tree.tag[node].name);

function statementsAround(tree: Tree, list: Range): Statement[] {
  const statements: Statement[] = [];
  const end = Math.min(tree.markupSize, list.to + REACH);
  for (let node = Math.max(1, list.from - REACH); node < end; node++) {
    if (node === list.from) node = list.to - 1;
    else if (isControl(tree, node) && !tree.holds(node, list.from)) node = tree.end[node] - 1;
    else if (tree.isText(node) && /\p{Nd}/u.test(tree.rawText(node))) {
      let element = node;
      const isLine = (above: number): boolean => above > 0 && tree.end[above] - above <= MAX_LINE_NODES;
      while (!tree.tag[element].block && isLine(tree.parent[element])) element = tree.parent[element];
      const text = withPlainDigits(nodeText(tree, element));
      if (text.length > MAX_LINE_LENGTH || /[\p{Sc}%]/u.test(text) || isUnder(tree, element, isControl)) continue;
      const numbers = (text.match(WHOLE_NUMBER) ?? []).map((digits) => Number(digits.replace(/\D/g, '')));
      statements.push({ element: tree.parent[node], text, numbers });
      node = Math.max(node, tree.end[element] - 1);
    }
  }
  return statements;
}

function byFigures({ text, numbers }: Statement, shown: number): number | undefined {
  const total = Math.max(...numbers);
  if (numbers.length === 3) {
    const spans = [...text.matchAll(SPAN)].map(([, from, to]) => [Number(from), Number(to)]);
    return spans.some(([from, to]) => to - from + 1 === shown) && !/\d[-./]\d+[-./]\d/.test(text) ? total : undefined;
  }
  const isPart =
    numbers.length === 2 && numbers[0] === shown && shown >= MIN_SHOWN && /\d ?(?:\p{L}[\p{L} ]*|\/) ?\d/u.test(text);
  return isPart && !OTHER_COUNT.in(text) ? total : undefined;
}

function byWords(tree: Tree, { element, text, numbers }: Statement): number | undefined {
  if (numbers.length > 2 || OTHER_COUNT.in(text)) return undefined;
  const names = ['class', 'id'].map((name) => tree.attribute(element, name));
  const [, before = '', after = ''] = /^(.*?)[\d.,' ]*\d(\D*)$/.exec(text) ?? [];
  const isNamed = names.some(TOTAL.names) || (tree.isJson && /^(?:total|count)$/i.test(names[0] ?? ''));
  const counts = LISTED_THINGS.starts(after) || (/[:(]$/.test(before) && LISTED_THINGS.ends(before));
  return isNamed || counts ? Math.max(...numbers) : undefined;
}

export interface StatedTotal {
  total?: number;
  /** Each lone number near the list, with its words, for `learnedTotals`. */
  counted: Counter;
}

/** `shown` counts the page's records, and `list` spans them. */
export function statedTotal(tree: Tree, list: Range, shown: number, setting: Counter = {}): StatedTotal {
  const statements = statementsAround(tree, list);
  const lone = statements.filter(({ text, numbers }) => numbers.length === 1 && /\p{L}/u.test(text));
  const totals = [
    ...lone.filter(({ text }) => countOf(setting, LEARNED + masked(text))).map(({ numbers }) => numbers[0]),
    ...statements.map((statement) => byFigures(statement, shown)),
    ...statements.map((statement) => byWords(tree, statement)),
  ];
  return {
    total: totals.find((total) => total !== undefined && total >= shown),
    counted: Object.fromEntries(
      lone
        .filter(({ numbers }) => numbers[0] > shown)
        .map(({ text, numbers }) => [`${COUNTED}${numbers[0]} ${masked(text)}`, 1]),
    ),
  };
}

/** A run's setting in which a number that every page shows, and that is the number of all its records, has become a total. */
export function withLearnedTotals(setting: Counter, records: number): Counter {
  const prefix = `${COUNTED}${records} `;
  return Object.fromEntries(
    Object.entries(setting).flatMap(([name, pages]) => {
      if (!name.startsWith(COUNTED)) return [[name, pages]];
      return name.startsWith(prefix) && pages === setting.pages ? [[LEARNED + name.slice(prefix.length), pages]] : [];
    }),
  );
}
