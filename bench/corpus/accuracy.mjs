import { parsePrice } from '../../dist/src/index.js';

/** A field's values in the form in which they are compared. */
export function comparable({ type }, values) {
  const plain = (text) =>
    type === 'price'
      ? String(parsePrice(text)?.amount)
      : type === 'url'
        ? (URL.parse(text)?.href ?? text)
        : text.normalize('NFKC').replace(/\s/g, '');
  return [values ?? []].flat().map(plain);
}

/** The F-measure of pairs of lists: what was found, and what is right. */
export function fMeasure(pairs) {
  let [matches, size] = [0, 0];
  for (const [found, right] of pairs) {
    const open = [...right];
    matches += found.filter((value) => open.includes(value) && open.splice(open.indexOf(value), 1)).length;
    size += found.length + right.length;
  }
  return size ? (2 * matches) / size : 1;
}
