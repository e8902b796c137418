import { valueText } from '../../src/alerts/wording.js';
import type { Product } from '../../src/answers/offer.js';
import { asPrice } from '../../src/answers/roles.js';
import type { RecordData } from '../../src/engine/values/fields.js';
import type { ToldChange } from './answer-contract.js';
import { csvHeader, csvRows } from './records-output.js';

type Row = (string | number | undefined)[];

const CHANGE_COLUMNS = 'at site op cause key title field before after percent currency_before currency_after url';
const OFFER_COLUMNS = 'product site key title price currency converted availability cheapest stale seen_at url';

/** An amount stands alone in its cell, so that a spreadsheet can reckon with it. */
function cellOf(value: RecordData[string] | undefined): Row[number] {
  const price = asPrice(value);
  return price && price.max === undefined ? price.amount : value === undefined ? undefined : valueText(value);
}

/** A row for each field that changed, with before and after side by side. */
export async function* changesCsv(changes: AsyncIterable<ToldChange>, spreadsheet?: string): AsyncGenerator<string> {
  yield csvHeader(CHANGE_COLUMNS.split(' '), spreadsheet);
  for await (const { at, site, op, cause, key, title, link, differences } of changes) {
    const rows = (differences.length > 0 ? differences : [{ field: '' }]).map(
      ({ field, before, after, percent }): Row => [
        ...[at, site, op, cause, key, title, field, cellOf(before), cellOf(after), percent],
        ...[asPrice(before)?.currency, asPrice(after)?.currency, link],
      ],
    );
    yield csvRows(rows, spreadsheet);
  }
}

const yesIf = (holds: boolean | undefined): string => (holds ? 'yes' : '');

/** A row for each offer. */
export async function* productsCsv(batches: AsyncIterable<Product[]>, spreadsheet?: string): AsyncGenerator<string> {
  yield csvHeader(OFFER_COLUMNS.split(' '), spreadsheet);
  for await (const products of batches) {
    const rows = products.flatMap(({ title: product, offers }) =>
      offers.map(({ site, key, title, price, converted, availability, lowest, stale, seenAt, url }): Row => [
        ...[product, site, key, title, price?.amount, price?.currency, converted?.amount, availability],
        ...[yesIf(lowest), yesIf(stale), seenAt, url],
      ]),
    );
    yield csvRows(rows, spreadsheet);
  }
}
