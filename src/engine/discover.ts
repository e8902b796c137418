import { induceProducts } from './induce/from-products.js';
import { checkedKey, checkedSettings, checkFields } from './match/examples/validate.js';
import { matchProducts } from './match/products/match-products.js';
import { misreadMessage, type Page } from './page/page.js';
import type { Tree } from './page/tree.js';
import { newWrapper } from './trust/new-wrapper.js';
import { productEvidence } from './trust/product-evidence.js';
import { finding, noProposal, propose, type Proposal } from './trust/proposal.js';
import { NO_USABLE_PAGE, usablePages } from './trust/sample.js';
import type { Fields } from './values/fields.js';
import { PRODUCT_FIELDS, productPartsOf } from './values/product-topic.js';
import type { Settings } from './wrapper/settings.js';
import { lackedFields, type Note, type Rules } from './wrapper/wrapper.js';

/** Left out, the fields are those of the built-in topic `products`, and the key is the product's address. */
export interface DiscoverOptions extends Settings {
  fields?: Fields;
  key?: string[];
}

/** Products that have no address of their own, as in many JSON replies, are known by their SKU or else their title. */
function withUsableKey(rules: Rules): { key: string[]; notes: Note[] } {
  const { url, sku, title } = productPartsOf(rules.fields);
  const lacked = lackedFields(rules);
  const other = [sku, title].find((name) => name && !lacked.includes(name));
  if (!url || !other || !rules.key.includes(url) || !lacked.includes(url)) return { key: rules.key, notes: [] };
  return {
    key: [other],
    notes: [{ code: 'key-replaced', field: url, message: `The products have no ${url}, so ${other} identifies them.` }],
  };
}

/** Discovery on pages that are parsed already. */
export function discoverTrees(trees: Tree[], topic: Omit<Rules, 'layouts'>): Proposal {
  const { title, price } = productPartsOf(topic.fields);
  if (!title && !price)
    return noProposal(
      'not-products',
      'No field is named as the title or the price of a product. Name them so, or give examples.',
    );
  const match = matchProducts(trees);
  const layout = match && induceProducts(match, topic);
  if (!match || !layout) return noProposal('no-records', 'Nothing on these pages looks like a product with a price.');
  const { key, notes } = withUsableKey({ ...topic, layouts: [layout] });
  const wrapper = newWrapper({ ...topic, key, layouts: [layout] }, notes, trees);
  return propose(wrapper, productEvidence(match, wrapper));
}

/** A wrapper for a shop's list pages or product pages, with no example and no other site. */
export function discover(pages: Iterable<Page>, options: DiscoverOptions = {}): Proposal {
  const fields: Fields = structuredClone(options.fields ?? PRODUCT_FIELDS);
  checkFields(fields);
  const { url } = productPartsOf(fields);
  const key = checkedKey(fields, options.key ?? (url ? [url] : undefined));
  const settings = checkedSettings(fields, options);
  const trees = usablePages(pages, settings.limits);
  const proposal = trees.length ? discoverTrees(trees, { fields, key, settings }) : NO_USABLE_PAGE;
  // A garbled currency sign hides every price.
  const misread = trees.find(({ page }) => page.isMisread);
  if (proposal.trusted || !misread) return proposal;
  const cause = finding('garbled-encoding', false, misreadMessage(misread.page));
  return { ...proposal, evidence: [cause, ...proposal.evidence] };
}
