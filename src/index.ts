export { check } from './check/check.js';
export { observe } from './check/observe.js';
export { learn } from './learn/learn.js';
export { InputError } from './page/input-error.js';
export { parsePrice } from './values/price.js';
export { extract } from './wrapper/extract.js';
