import { share } from '../../page/statistics.js';
import type { Tree } from '../../page/tree.js';
import { parsePrice } from '../../values/price.js';
import { pricesIn } from '../../values/price-in-force.js';
import type { Territory } from '../../wrapper/scopes.js';
import type { Candidate, Given, Question } from './candidates.js';

/*
 * A sale moves a price to another element, so no one column of elements holds it. Where the examples mean what the
 * engine itself takes for the price in force, or for the old price, the column is that of the boxes around the amounts.
 */

const MAX_BOX_LEVELS = 4;
const MAX_BOX_NODES = 600;

const amountOf = (text?: string): number | undefined => (text ? parsePrice(text)?.amount : undefined);

/** Whether a record's own words and markup say that a text is its former price. */
export function isOldPrice({ tree, element }: Territory, text: string): boolean {
  const prices = element.to - element.from > MAX_BOX_NODES ? undefined : pricesIn(tree, element);
  return Boolean(prices?.oldPrice && amountOf(prices.oldPrice.text) === amountOf(text));
}

/** The column of price boxes, where it reads more rightly than the best column of elements, `plain`. */
export function priceByMeaning({ table, field, givens, lacking }: Question, plain: Candidate): Candidate | undefined {
  const { records, scope } = table;
  if (field.type !== 'price' || field.many || scope !== 'inside' || !plain.explains.size) return undefined;
  const pricesAt = (tree: Tree, node: number): ReturnType<typeof pricesIn> | undefined =>
    tree.end[node] - node > MAX_BOX_NODES ? undefined : pricesIn(tree, tree.rangeOf(node));
  const isList = records[0].element.from > 0;
  const whole = records.map(({ tree, element }) => (isList ? pricesAt(tree, element.from) : undefined));

  for (const amount of ['price', 'oldPrice'] as const) {
    const isGiven = (record: number, text?: string): boolean =>
      givens.some(
        (given) =>
          given.record === record &&
          given.values[0].spots.some(
            ({ text: shown, spans: [{ start, end }] }) => amountOf(shown.slice(start, end)) === amountOf(text),
          ),
      );
    const fitsExamples = (textIn: (record: number) => string | undefined): boolean =>
      givens.every(({ record }) => textIn(record) && isGiven(record, textIn(record))) &&
      lacking.every((record) => !textIn(record));
    if (!isList && amount === 'oldPrice' && !(plain.reading.struck && lacking.length)) continue;
    if (isList && !fitsExamples((record) => whole[record]?.[amount]?.text)) continue;
    // Of two equal amounts, a click may mean the other.
    const isElsewhere = ({ record, values: [{ spots }], clicked }: Given): boolean => {
      const [{ tree, node }, own] = [spots[0], whole[record]?.[amount]];
      return Boolean(clicked && own && !tree.holds(node, own.node) && !tree.holds(own.node, node));
    };
    if (givens.some(isElsewhere)) continue;
    const agreement = (texts: string[][]): number =>
      share(
        whole,
        (prices, record) => !prices?.understood || amountOf(prices[amount]?.text) === amountOf(texts[record][0]),
      );
    // An element is quicker to read than a box, and cannot be misunderstood.
    if (amount === 'price' && agreement(plain.texts) === 1 && plain.explains.size === givens.length) {
      if (isList) return undefined;
      continue;
    }
    for (let up = 1; up <= MAX_BOX_LEVELS + Number(isList); up++) {
      const boxIn = (record: number, node: number): number =>
        up > MAX_BOX_LEVELS
          ? records[record].element.from
          : Math.max(records[record].element.from, records[record].tree.ancestor(node, up));
      const seeds = new Map([...plain.explains].map((record) => [record, [boxIn(record, plain.nodes[record][0])]]));
      const traced =
        up > MAX_BOX_LEVELS
          ? { nodes: records.map(({ element }) => [element.from]), support: records.map(() => 1) }
          : table.trace({ seeds });
      const texts = traced.nodes.map((nodes, record) =>
        nodes.flatMap((node) => pricesAt(records[record].tree, node)?.[amount]?.text ?? []),
      );
      if (!fitsExamples((record) => texts[record][0]) || agreement(texts) < 1) continue;
      const support = traced.support.map((own, record) => (texts[record].length ? own : 0));
      const explains = new Set(givens.map(({ record }) => record));
      return { nodes: traced.nodes, support, texts, explains, cost: plain.cost, reading: { source: 'text', amount } };
    }
  }
  return undefined;
}
