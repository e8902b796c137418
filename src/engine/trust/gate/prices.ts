import { amountOf } from '../../match/field-meanings.js';
import { share } from '../../page/statistics.js';
import type { Prices } from '../../values/price-in-force.js';
import { statedOfPage } from '../../values/stated-products.js';
import type { FoundRecord } from '../../wrapper/apply.js';
import { pricesOfRecord } from '../../wrapper/record-prices.js';
import type { RecordRules } from '../../wrapper/wrapper.js';
import { finding, percent, type Evidence } from '../proposal.js';

/* Rules find a price by its place. These findings ask what the amounts of its record mean, and what the page states. */

const MAX_OTHER = 0.05;
const MAX_UNCLEAR = 0.25;
const MIN_STATED = 0.8;

const amountIn = ({ values }: FoundRecord, name: string): number => amountOf(values[name]?.[0].text);

/** A product's own page shows other products' prices too. Its structured data tells which is its own. */
export function statedPrice(records: FoundRecord[], name: string, lead: string): Evidence[] {
  const agreements = records.flatMap((record) => {
    const products = statedOfPage(record.territory.tree, record.values[lead][0].text);
    const stated = products.flatMap((product) => [product, ...product.offers]).flatMap(({ price }) => price ?? []);
    return stated.length ? [stated.includes(amountIn(record, name))] : [];
  });
  const agreed = share(agreements, Boolean);
  const message = `The structured data has the same ${name} on ${percent(agreed)} of the pages that state one.`;
  return agreements.length ? [finding('price-stated', agreed >= MIN_STATED, message, name)] : [];
}

const pricesRead = (records: FoundRecord[], name: string, rules: RecordRules): ({ amount: number } & Prices)[] =>
  records.map((record) => ({
    amount: amountIn(record, name),
    ...pricesOfRecord(record.territory, rules.fields[name].scope),
  }));

function inForce(name: string, other: number): Evidence {
  const message =
    other > MAX_OTHER
      ? `In ${percent(other)} of the records, ${name} is not the price in force.`
      : `The values of ${name} are the prices in force.`;
  return finding('price-in-force', other <= MAX_OTHER, message, name);
}

/** Is the price in each record of a list the one in force, and could no other amount be? */
export function priceInForce(records: FoundRecord[], name: string, rules: RecordRules): Evidence[] {
  const read = pricesRead(records, name, rules);
  const other = share(read, ({ amount, price }) => amount !== (price?.price.amount ?? 0));
  const unclear = share(
    read.filter(({ amount }) => amount),
    ({ understood }) => !understood,
  );
  const message = `${percent(unclear)} of the records show a further amount that could be ${name}.`;
  return [inForce(name, other), finding('price-understood', unclear <= MAX_UNCLEAR, message, name)];
}

/** Where the known prices are not those that the engine would take, a price need only be no former one. */
export function notFormerPrice(records: FoundRecord[], name: string, rules: RecordRules): Evidence {
  const read = pricesRead(records, name, rules);
  const former = share(read, ({ amount, oldPrice, understood }) => understood && amount === oldPrice?.price.amount);
  return inForce(name, former);
}
