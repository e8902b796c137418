import type { Topic } from './topic-schema.js';

export const BUILT_IN_TOPIC = 'products';

/** The topic of a site that names none, unless the user has defined one of the same name. */
export const PRODUCTS: Topic = {
  fields: {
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
  },
  key: ['url'],
};
