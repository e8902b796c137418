import type { FieldMeaning } from '../match/field-meanings.js';
import type { Tree } from '../page/tree.js';
import type { PartNames } from '../values/product-topic.js';
import { applyLayout } from '../wrapper/apply.js';
import type { FieldRules, Layout, Rules, ValueRules } from '../wrapper/wrapper.js';
import { stockRuleOf } from './stock-rule.js';

const withFields = (layout: Layout, fields: Record<string, FieldRules>): Layout => ({
  ...layout,
  records: { ...layout.records, fields: { ...layout.records.fields, ...fields } },
});

/**
 * Has some fields read by what they mean, wherever a record shows them. Rules that rest on a place miss the sale or the
 * sold-out badge that today's pages happen not to have. A product's own page shows other products too, so there the
 * rules of `discovered` are taken, which keep to the main one.
 */
export function readByMeaning(
  rules: Rules,
  names: PartNames,
  wanted: FieldMeaning[],
  trees: Tree[],
  discovered?: Layout,
): Layout {
  let [layout] = rules.layouts;
  const { anchor, fields } = layout.records;
  const { scope = 'inside', format = {} } = (fields[names.price ?? ''] ?? {}) as Partial<ValueRules>;
  const recordsBy = (some: Layout): ReturnType<typeof applyLayout> =>
    trees.flatMap((tree) => applyLayout(rules, some, tree));
  for (const part of wanted) {
    const name = names[part];
    if (!name) continue;
    const rule: FieldRules | undefined = !anchor
      ? discovered?.records.fields[name]
      : part === 'availability'
        ? { scope: 'inside', ways: [], format: {}, builtIn: stockRuleOf(recordsBy(layout), names) }
        : { scope, ways: [], format, builtIn: { from: 'amounts', part } };
    const next = rule && withFields(layout, { [name]: rule });
    // No old price today is no sale. No sign of stock is a site that does not tell.
    if (next && (part === 'oldPrice' || recordsBy(next).some(({ values }) => values[name]))) layout = next;
  }
  return layout;
}
