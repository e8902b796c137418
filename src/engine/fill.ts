import { discover } from './discover.js';
import { graftFields } from './induce/graft.js';
import { withNewRules } from './trust/new-wrapper.js';
import type { Page } from './page/page.js';
import type { Tree } from './page/tree.js';
import type { Wrapper } from './profile/wrapper.js';
import { compareOutputs } from './profile/compare.js';
import type { Proposal } from './trust/proposal.js';
import { usablePages } from './trust/sample.js';
import { productPartsOf } from './values/product-topic.js';
import { lackedFields, type FieldRules, type Layout } from './wrapper/wrapper.js';

const withRules = (layout: Layout, name: string, rules: FieldRules): Layout => ({
  ...layout,
  records: { ...layout.records, fields: { ...layout.records.fields, [name]: rules } },
});

/** The address of a page with one record takes no discovery. */
function withOwnAddress(wrapper: Wrapper, trees: Tree[]): Wrapper {
  const { url = '' } = productPartsOf(wrapper.fields);
  if (!lackedFields(wrapper).includes(url) || wrapper.layouts.some(({ records }) => records.anchor)) return wrapper;
  const rules: FieldRules = { scope: 'inside', ways: [], format: {}, builtIn: { from: 'address', part: 'url' } };
  return withNewRules(
    wrapper,
    wrapper.layouts.map((layout) => withRules(layout, url, rules)),
    [url],
    trees,
  );
}

/** Gives a wrapper rules for the parts of a product that its topic has and it lacks, where discovery is sure of them. */
export function fill(wrapper: Wrapper, pages: Page[], discovered?: Proposal): Wrapper {
  const { fields, key, settings } = wrapper;
  const parts: string[] = Object.values(productPartsOf(fields));
  const lacked = lackedFields(wrapper).filter((name) => parts.includes(name));
  if (lacked.length === 0) return wrapper;
  const { wrapper: teacher, evidence } = discovered ?? discover(pages, { ...settings, fields, key });
  const trees = usablePages(pages, settings.limits);
  if (!teacher) return withOwnAddress(wrapper, trees);

  return lacked.reduce((known, name) => {
    // Doubt about the records themselves is settled by the wrapper at hand, which must find the same.
    if (lackedFields(teacher).includes(name) || evidence.some(({ supports, field }) => !supports && field === name))
      return known;
    const [layout, ...others] = known.layouts;
    const rules = teacher.layouts[0].records.fields[name];
    const ways: (() => Layout)[] = [
      () => withRules(layout, name, rules),
      () => graftFields(teacher, layout, [name], trees),
    ];
    for (const way of rules ? ways : ways.slice(1)) {
      const layouts = [way(), ...others];
      const { common, counts, fields: differing } = compareOutputs({ ...known, layouts }, teacher, trees);
      if (common > 0 && common === counts[0] && differing.get(name)!.length === 0)
        return withNewRules(known, layouts, [name], trees);
    }
    return known;
  }, wrapper);
}
