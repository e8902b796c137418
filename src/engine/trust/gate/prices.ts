import { amountOf } from '../../match/field-meanings.js';
import { share } from '../../page/statistics.js';
import { statedOfPage } from '../../values/stated-products.js';
import type { FoundRecord } from '../../wrapper/apply.js';
import { pricesOfRecord } from '../../wrapper/record-prices.js';
import type { RecordRules } from '../../wrapper/wrapper.js';
import { finding, percent, type Evidence } from '../proposal.js';

/* Rules find a price by its place. These findings ask what the amounts of its record mean, and what the page states. */

const MAX_OTHER = 0.05;
const MIN_UNDERSTOOD = 0.75;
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

/** Is the price in each record of a list the one in force? Where known records vouch for it, it need only be no former one. */
export function priceInForce(records: FoundRecord[], name: string, rules: RecordRules, vouched: boolean): Evidence {
  const read = records.map((record) => ({
    amount: amountIn(record, name),
    ...pricesOfRecord(record.territory, rules.fields[name].scope),
  }));
  const other = share(read, ({ amount, price, oldPrice, understood }) =>
    vouched ? understood && amount === oldPrice?.price.amount : amount !== (price?.price.amount ?? 0),
  );
  const understood = share(
    read.filter(({ amount }) => amount),
    (prices) => vouched || prices.understood,
  );
  const message =
    other > MAX_OTHER
      ? `In ${percent(other)} of the records, ${name} is not the price in force.`
      : understood < MIN_UNDERSTOOD
        ? `${percent(1 - understood)} of the records show a further amount that could be ${name}.`
        : `Nothing else in a record could be its ${name}.`;
  return finding('price-in-force', other <= MAX_OTHER && understood >= MIN_UNDERSTOOD, message, name);
}
