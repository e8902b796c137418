import { adapt, type AdaptOptions } from '../../src/engine/adapt.js';
import { check } from '../../src/engine/check.js';
import { fill } from '../../src/engine/fill.js';
import type { Page } from '../../src/engine/page/page.js';
import type { Tree } from '../../src/engine/page/tree.js';
import type { Wrapper } from '../../src/engine/profile/wrapper.js';
import { compareOutputs, sameRecords } from '../../src/engine/profile/compare.js';
import { newWrapper } from '../../src/engine/trust/new-wrapper.js';
import { finding, propose, type Evidence, type Proposal } from '../../src/engine/trust/proposal.js';
import { usablePages } from '../../src/engine/trust/sample.js';
import { isGroup, type Fields } from '../../src/engine/values/fields.js';
import { productPartsOf } from '../../src/engine/values/product-topic.js';
import { readTree } from '../../src/engine/wrapper/extract.js';
import { lackedFields } from '../../src/engine/wrapper/wrapper.js';

export interface FirstWrapperOptions extends AdaptOptions {
  fields: Fields;
  key: string[];
  /** What `discover` made of the pages, if the topic is one of products. */
  discovered?: Proposal;
  /** Pages of the same layout with other records. */
  auxiliary?: Page[];
}

/** Two readings of the same pages agree if they differ in no more than this share of the records. */
const STRAY_SHARE = 0.05;

/** Whether two wrappers find the same records at the same prices. */
function agree(one: Wrapper, other: Wrapper, trees: Tree[]): boolean {
  const difference = compareOutputs(one, other, trees);
  const { price = '' } = productPartsOf(one.fields);
  const isCompared = ![one, other].some((wrapper) => lackedFields(wrapper).includes(price));
  const differing = isCompared ? (difference.fields.get(price)?.length ?? 0) : 0;
  const strays = sameRecords(difference) ? 0 : Math.max(...difference.counts) - difference.common;
  return differing + strays <= STRAY_SHARE * difference.common;
}

/** Another site's rules as they are, if these pages would pass for that site's own. */
function unchanged(
  source: Wrapper,
  pages: Page[],
  trees: Tree[],
  { fields, key, ...own }: FirstWrapperOptions,
): Wrapper | undefined {
  const { discovered: _, auxiliary: __, ...settings } = own;
  const isAlike = JSON.stringify([source.fields, source.key]) === JSON.stringify([fields, key]);
  // A hand-written rule and a site's words for a choice are that site's alone.
  if (!isAlike || source.settings.overrides || source.settings.choices) return undefined;
  const tried = { ...source, settings };
  const readings = trees.map((tree) => readTree(tried, tree).records);
  if (readings.some((records) => records.length === 0 || records.some(({ problems }) => problems.length > 0)))
    return undefined;
  return check(tried, pages).status === 'healthy' ? newWrapper(tried, [], trees) : undefined;
}

/** Discovery knows only the parts of a product, and a record needs its key and its required fields. */
function objectionsTo(wrapper: Wrapper, sources: Wrapper[]): Evidence[] {
  const parts: string[] = Object.values(productPartsOf(wrapper.fields));
  return lackedFields(wrapper).flatMap((name) => {
    const field = wrapper.fields[name];
    const isTaught =
      !parts.includes(name) && sources.some((source) => name in source.fields && !lackedFields(source).includes(name));
    const isNeeded = wrapper.key.includes(name) || (!isGroup(field) && field.required) || isTaught;
    return isNeeded ? finding('field-missing', false, `No ${name} was found on these pages.`, name) : [];
  });
}

/** A wrapper for a site without examples: another site's as it is, or one that is adapted or discovered. */
export function firstWrapper(sources: Wrapper[], pages: Page[], options: FirstWrapperOptions): Proposal {
  const { discovered: found, auxiliary = [], ...known } = options;
  const discovered = found?.wrapper
    ? propose(found.wrapper, [...found.evidence, ...objectionsTo(found.wrapper, sources)])
    : found;
  if (sources.length === 0 && discovered) return discovered;
  const trees = usablePages(pages, options.limits);
  const isContradicted = (wrapper: Wrapper): boolean =>
    Boolean(found?.trusted) && !agree(wrapper, found!.wrapper!, trees);
  const filled = (wrapper: Wrapper): Wrapper => (found ? fill(wrapper, pages, found) : wrapper);

  for (const source of trees.length > 0 ? sources : []) {
    const wrapper = unchanged(source, pages, trees, options);
    if (!wrapper || isContradicted(wrapper)) continue;
    const message = 'The rules of another site of this topic read these pages as they are.';
    return propose(filled(wrapper), [finding('same-template', true, message)]);
  }
  const adapted = adapt(sources, [...pages, ...auxiliary], known);
  if (adapted.trusted && isContradicted(adapted.wrapper!)) {
    const message =
      "The topic's other sites and Rewrap's own knowledge of products lead to different records or prices.";
    return propose(filled(adapted.wrapper!), [...adapted.evidence, finding('readings-differ', false, message)]);
  }
  // The topic's other sites may teach a part that discovery does not find, such as a brand with no label.
  const taught = adapted.trusted && filled(adapted.wrapper!);
  const isFuller =
    taught && discovered?.wrapper && lackedFields(taught).length < lackedFields(discovered.wrapper).length;
  if (discovered?.trusted && !isFuller) return discovered;
  return adapted.wrapper
    ? { ...adapted, wrapper: filled(adapted.wrapper) }
    : discovered?.wrapper
      ? discovered
      : adapted;
}
