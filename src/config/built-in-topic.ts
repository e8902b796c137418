import { PRODUCT_FIELDS, PRODUCT_KEY } from '../engine/values/product-topic.js';
import type { Topic } from './topic-schema.js';

/* Apart from the schemas, so that the dashboard can import it without their library. */

export const BUILT_IN_TOPIC = 'products';

/** The topic of a site that names none, unless the user has defined one of the same name. */
export const PRODUCTS: Topic = { fields: PRODUCT_FIELDS, key: PRODUCT_KEY };
