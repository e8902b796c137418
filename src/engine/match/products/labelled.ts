import { isHidden } from '../../page/cues.js';
import { wordsOf } from '../../page/semantic-classes.js';
import { best, tallyOf } from '../../page/statistics.js';
import { nearestText, nodeText } from '../../page/text.js';
import { NONE, type Range, type Tree } from '../../page/tree.js';
import type { Meaning } from '../../vocabulary/meaning.js';
import { BRAND, GTIN, MPN, PRODUCT_ID, SKU, SKU_NAME } from '../../vocabulary/products.js';
import { compileReading, type Reading } from '../../wrapper/reading.js';
import { isNamed } from './cues.js';
import type { Shown, ShownColumn } from './product-match.js';

export const LABELLED_PARTS = ['sku', 'gtin', 'mpn', 'brand'] as const;
export type LabelledPart = (typeof LABELLED_PARTS)[number];

const CODE = /^(?=.*\d|[A-Z]{2,}[-_])[\p{L}\d][\p{L}\d._/-]{1,39}(?: [A-Z\d][A-Z\d._/-]*){0,2}$/u;
const LABELS: Record<LabelledPart, { label: Meaning; name: Meaning; form: RegExp }> = {
  sku: { label: SKU, name: SKU_NAME, form: CODE },
  gtin: { label: GTIN, name: GTIN, form: /^\d{8}$|^\d{12,14}$/ },
  mpn: { label: MPN, name: MPN, form: CODE },
  brand: { label: BRAND, name: BRAND, form: /^\p{L}[^:：]{1,39}$/u },
};
const LABEL_AND_VALUE = /^([^\d:：#№]{2,30}?)( ?[:：#№.][ :#]*| (?=\S*\d))(\S.*)$/u;
const MAX_TEXT_LENGTH = 80;

function readingAt(tree: Tree, node: number, part: LabelledPart): Reading | undefined {
  const { label, name, form } = LABELS[part];
  const text = nodeText(tree, node);
  if (text.length > MAX_TEXT_LENGTH) return undefined;
  const [, opening, mark, value] = LABEL_AND_VALUE.exec(text) ?? [];
  if (opening && label.is(opening))
    return form.test(value) ? { source: 'text', cut: { left: [wordsOf(opening + mark)] } } : undefined;
  if (!form.test(text) || label.is(text)) return undefined;
  let before = nearestText(tree, node - 1, -1);
  if (before !== NONE && /^[:：#]$/.test(nodeText(tree, before))) before = nearestText(tree, before - 1, -1);
  const said = before === NONE ? '' : nodeText(tree, before);
  // In a menu or a row of headings, "Brand" is followed by the next entry.
  const isLabel =
    label.is(said) && (part !== 'brand' || /[:：]$/.test(said) || /^(?:td|dd)$/.test(tree.tag[tree.parent[node]].name));
  return isLabel || (!said.endsWith(':') && isNamed(tree, node, name, 3)) ? { source: 'text' } : undefined;
}

/** The places in a range where a label or a class says that a code, or the brand, stands. */
export function labelledIn(tree: Tree, { from, to }: Range, part: LabelledPart): Shown[] {
  const found: Shown[] = [];
  for (let at = from; at < Math.min(to, tree.markupSize); at++) {
    const reading = tree.isText(at) ? readingAt(tree, at, part) : undefined;
    if (!reading || (part === 'brand' && isHidden(tree, at))) continue;
    const node = tree.end[tree.parent[at]] - tree.parent[at] === 2 ? tree.parent[at] : at;
    const [text] = compileReading(reading, { type: 'text' })(tree, node);
    if (text) found.push({ tree, node, reading, text });
  }
  return found;
}

/** The places in a range where an attribute or a form's input holds the shop's own identifier, SKUs first. */
export function identifiersIn(tree: Tree, { from, to }: Range): Shown[] {
  const [skus, ids]: Shown[][] = [[], []];
  for (let node = Math.max(1, from); node < Math.min(to, tree.markupSize); node++) {
    for (const attribute of tree.attributeNames(node)) {
      const name = attribute === 'value' ? tree.attribute(node, 'name') : /^data-(.*)/.exec(attribute)?.[1];
      const kind = name && (/sku$/i.test(name) ? skus : PRODUCT_ID.is(name) ? ids : undefined);
      const text = kind && tree.attribute(node, attribute)?.trim();
      if (text && CODE.test(text)) kind.push({ tree, node, reading: { source: `@${attribute}` }, text });
    }
  }
  return [...skus, ...ids];
}

/** A product whose order form is gone has no SKU there, and another of its numbers must not stand in for it. */
export function ofOneSource(column: ShownColumn): ShownColumn {
  const [source] = best(tallyOf(column.flatMap((shown) => shown?.reading.source ?? [])), ([, count]) => count) ?? [];
  return column.map((shown) => (shown?.reading.source === source ? shown : undefined));
}
