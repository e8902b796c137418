import { isGroup, type FieldType, type Fields } from './fields.js';
import { PART_NAMES, plainName, PRODUCT_PARTS, type ProductPart } from '../vocabulary/product-names.js';

/** The fields of the built-in topic `products`. */
export const PRODUCT_FIELDS = {
  title: { type: 'text' },
  brand: { type: 'text' },
  sku: { type: 'text' },
  gtin: { type: 'text' },
  mpn: { type: 'text' },
  price: { type: 'price' },
  oldPrice: { type: 'price' },
  availability: { type: 'choice', values: ['in', 'out'] },
  url: { type: 'url' },
  image: { type: 'url' },
} satisfies Fields;

export const PRODUCT_KEY: string[] = ['url'];

/** The name that a topic has for each part of a product. */
export type PartNames = Partial<Record<ProductPart, string>>;

const OTHER_TYPES: Partial<Record<FieldType, FieldType>> = { price: 'number', choice: 'text' };

/** The fields of a topic that are parts of a product, going by their names and types. */
export function productPartsOf(fields: Fields): PartNames {
  const parts: PartNames = {};
  for (const part of PRODUCT_PARTS) {
    const { type } = PRODUCT_FIELDS[part];
    const fitting = Object.entries(fields)
      .filter(([, field]) => !isGroup(field) && !field.many && [type, OTHER_TYPES[type]].includes(field.type))
      .map(([name]) => name);
    const [name] = [plainName(part), ...PART_NAMES[part]].flatMap((usual) =>
      fitting.filter((own) => plainName(own) === usual),
    );
    if (name) parts[part] = name;
  }
  return parts;
}
