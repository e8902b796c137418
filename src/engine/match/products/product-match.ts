import type { List } from '../../columns/records.js';
import type { Place, Tree } from '../../page/tree.js';
import type { ValueFormat } from '../../values/locale.js';
import type { ProductPart } from '../../vocabulary/product-names.js';
import type { BuiltInRule } from '../../wrapper/built-in.js';
import { compileReading, type Reading } from '../../wrapper/reading.js';
import type { Territory } from '../../wrapper/scopes.js';

/** Where a record shows a part, and what is read there. */
export interface Shown extends Place {
  reading: Reading;
  text: string;
}

export function shownAt(tree: Tree, node: number, reading: Reading, type: 'text' | 'url'): Shown | undefined {
  const [text] = compileReading(reading, { type })(tree, node);
  return text ? { tree, node, reading, text } : undefined;
}

/** For each record, where it shows one part. */
export type ShownColumn = (Shown | undefined)[];

/** The products of some pages, and where each of their parts is. */
export interface ProductMatch {
  list: List;
  /** The records that `shown` tells of. */
  sample: Territory[];
  shown: Partial<Record<ProductPart, ShownColumn>>;
  builtIn: Partial<Record<ProductPart, BuiltInRule>>;
  format: ValueFormat;
  /** The list may be no more than a choice of the shop's products, as on a home page. */
  isSelection?: boolean;
  /** How likely it is that the pages are of this kind, that these are their products, and that each part is right. */
  chances: Partial<Record<ProductPart | 'kind' | 'records', number>>;
}

const STATED_PARTS = ['title', 'brand', 'sku', 'gtin', 'mpn', 'price', 'oldPrice', 'url', 'image'] as const;

/** Rules that take parts from structured data where the page does not show them. */
export const statedRules = (parts: readonly ProductPart[] = STATED_PARTS): ProductMatch['builtIn'] =>
  Object.fromEntries(parts.map((part) => [part, { from: 'structured-data', part }]));
