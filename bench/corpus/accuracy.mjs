import { extract, parsePrice } from '../../dist/src/index.js';
import { mean } from '../../dist/src/engine/page/statistics.js';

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

/** `field` is the mean F-measure of the fields. Output is `right` with no field under 0.9, and 0.8 for whole records. */
export function accuracyOf(wrapper, fields, pages) {
  const sides = pages.map((page) => [wrapper ? extract(wrapper, page).map(({ text }) => text) : [], page.records]);
  const over = (valuesOf) => fMeasure(sides.map((pair) => pair.map((records) => records.flatMap(valuesOf))));
  const byField = fields.map(([name, field]) => over((record) => comparable(field, record[name])));
  const whole = over((record) => JSON.stringify(fields.map(([name, field]) => comparable(field, record[name]))));
  return { field: mean(byField), right: Math.min(...byField) >= 0.9 && whole >= 0.8 };
}
