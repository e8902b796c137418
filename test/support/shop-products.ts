export interface Product {
  id: number;
  title: string;
  brand: string;
  /** In dollars. */
  price: number;
  /** Paths such as `home/kitchen`. */
  categories: string[];
  /** These two are shown only on the product's own page. */
  sku: string;
  description: string;
}

export const LIST_FIELDS = {
  title: { type: 'text' },
  brand: { type: 'text' },
  price: { type: 'price' },
  url: { type: 'url' },
} as const;

export const DETAIL_FIELDS = { sku: { type: 'text' }, description: { type: 'text' } } as const;

export const CATEGORIES = ['home/kitchen', 'home/lighting', 'outdoors/garden', 'outdoors/camping'];
/** Each is in the titles of one product in six, so a search for it finds some. */
export const KEYWORDS = ['Copper', 'Walnut', 'Linen', 'Granite', 'Bamboo', 'Enamel'];

const STYLES = [
  'Classic',
  'Folding',
  'Compact',
  'Extra Large',
  'Nordic',
  'Rustic',
  'Hand-made',
  'Travel',
  'Vintage',
  'Slim',
  'Heavy Duty',
];
const THINGS = [
  'Kettle',
  'Desk Lamp',
  'Watering Can',
  'Lantern',
  'Serving Tray',
  'Stool',
  'Planter',
  'Bread Box',
  'Wall Clock',
  'Bowl',
  'Coat Rack',
  'Picnic Basket',
  'Mug',
];
const BRANDS = ['Alder & Finch', 'Norvik', 'Casa Brava', 'Tamsin Works', 'Okapi', 'Hollis Brothers', 'Veld'];
const USES = ['a small kitchen', 'long evenings outdoors', 'daily use', 'a crowded shelf', 'the first flat'];
const CARE = ['Wipe it with a dry cloth.', 'It ages well and needs no care.', 'Oil it once a year.'];

/** The product with this number, always the same. Titles never repeat. */
export function makeProduct(id: number): Product {
  const pick = <Item>(items: Item[]) => items[id % items.length];
  const series = Math.floor(id / (STYLES.length * KEYWORDS.length * THINGS.length));
  const title = `${pick(STYLES)} ${pick(KEYWORDS)} ${pick(THINGS)}${series ? ` No. ${series + 1}` : ''}`;
  return {
    id,
    title,
    brand: pick(BRANDS),
    price: (599 + ((id * 7919) % 140) * 100 - (id % 3) * 4) / 100,
    categories: [pick(CATEGORIES)],
    sku: `${pick(['KT', 'LM', 'GD'])}-${10_000 + id * 37}`,
    description: `A ${pick(THINGS).toLowerCase()} of ${pick(KEYWORDS).toLowerCase()} that weighs ${200 + id * 15} grams, made for ${pick(USES)}. ${pick(CARE)}`,
  };
}

export function makeProducts(count: number, firstId = 1): Product[] {
  return Array.from({ length: count }, (_, at) => makeProduct(firstId + at));
}

export const priceText = ({ price }: Product) => `$${price.toFixed(2)}`;
export const productPath = ({ id }: Product) => `/product/${id}`;
