import { checkedKey, checkedSettings, checkFields } from './match/examples/validate.js';
import type { Page } from './page/page.js';
import { newWrapper } from './trust/new-wrapper.js';
import { finding, noProposal, propose, type Proposal } from './trust/proposal.js';
import { NO_USABLE_PAGE, usablePages } from './trust/sample.js';
import type { Fields } from './values/fields.js';
import { PRODUCT_FIELDS, productPartsOf } from './values/product-topic.js';
import { statedOfPage } from './values/stated-products.js';
import type { ProductPart } from './vocabulary/product-names.js';
import type { BuiltInRule } from './wrapper/built-in.js';
import type { Settings } from './wrapper/settings.js';
import type { RecordRules } from './wrapper/wrapper.js';

/** Left out, the fields are those of the built-in topic `products`, and the key is the product's address. */
export interface DiscoverOptions extends Settings {
  fields?: Fields;
  key?: string[];
}

/** A wrapper for a shop's list pages or product pages, with no example and no other site. */
export function discover(pages: Iterable<Page>, options: DiscoverOptions = {}): Proposal {
  const fields: Fields = structuredClone(options.fields ?? PRODUCT_FIELDS);
  checkFields(fields);
  const names = productPartsOf(fields);
  const key = checkedKey(fields, options.key ?? (names.url ? [names.url] : undefined));
  const settings = checkedSettings(fields, options);
  const trees = usablePages(pages, settings.limits);
  if (!trees.length) return NO_USABLE_PAGE;
  if (!names.title || !trees.every((tree) => statedOfPage(tree).some(({ price }) => price)))
    return noProposal('no-records', 'Nothing on these pages looks like a product.');
  const records: RecordRules = { lead: names.title, fields: {} };
  for (const [part, name] of Object.entries(names) as [ProductPart, string][]) {
    const builtIn: BuiltInRule =
      part === 'url'
        ? { from: 'address', part }
        : part === 'availability'
          ? { from: 'signs', part }
          : { from: 'structured-data', part };
    records.fields[name] = { scope: 'inside', ways: [], format: {}, builtIn };
  }
  const wrapper = newWrapper(
    { fields, key, settings, layouts: [{ records, structure: { label: 'record' } }] },
    [],
    trees,
  );
  return propose(wrapper, [
    finding('product-page', true, 'Each page is that of one product.'),
    finding(
      'price-agrees',
      false,
      'The price is that of the structured data, and was not compared with what the page shows.',
    ),
  ]);
}
