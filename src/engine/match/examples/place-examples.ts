import { distance } from 'fastest-levenshtein';
import { withEmbeddedJson } from '../../page/embedded-json.js';
import { InputError } from '../../page/input-error.js';
import { misreadMessage, type Page, type PageLimits } from '../../page/page.js';
import { parsePage } from '../../page/parse.js';
import { fold, nodeText, resolveUrl } from '../../page/text.js';
import type { Tree } from '../../page/tree.js';
import type { Fields, RecordText, ValueField } from '../../values/fields.js';
import { leavesOf } from './example.js';
import { findOccurrences } from '../../columns/occurrences.js';
import { best } from '../../page/statistics.js';

export interface ExamplePage extends Page {
  /** Some of the page's records, typed as the page shows them. */
  examples?: RecordText[];
}

export interface MissingValue {
  name: string;
  field: ValueField;
  value: string;
}

const MAX_COMPARED_LENGTH = 300;

/** The values of a record that a page does not show. A choice may be shown without words, so it is never missing. */
export function missingFrom(tree: Tree, fields: Fields, record: RecordText): MissingValue[] {
  return Object.entries(fields)
    .flatMap(([name, field]) => leavesOf(record, name, field).map((leaf) => ({ name, ...leaf })))
    .filter(
      ({ field, value }) =>
        field.type !== 'choice' && !findOccurrences(tree, { from: 0, to: tree.size }, field, value).length,
    );
}

function nearestText(tree: Tree, { field, value }: MissingValue): string | undefined {
  const texts = new Set<string>();
  for (let node = 1; node < tree.markupSize; node++) {
    const link = tree.attribute(node, 'href') ?? tree.attribute(node, 'src');
    if (field.type !== 'url') texts.add(tree.end[node] - node < 8 ? nodeText(tree, node) : '');
    else if (link) texts.add(resolveUrl(tree, link));
  }
  const wanted = fold(field.type === 'url' ? resolveUrl(tree, value) : value).slice(0, MAX_COMPARED_LENGTH);
  const short = [...texts].filter((text) => text && text.length <= MAX_COMPARED_LENGTH);
  return best(short, (text) => -distance(fold(text), wanted) / Math.max(text.length, wanted.length));
}

export function notFound(tree: Tree, missing: MissingValue): InputError {
  if (tree.page.isMisread && /[^ -~]/.test(missing.value))
    return new InputError('example-not-found', misreadMessage(tree.page), missing.name);
  const nearest = nearestText(tree, missing);
  const hint = nearest ? `The nearest text there is "${nearest}".` : 'The page shows no text; it may need JavaScript.';
  const message = `The example's ${missing.name} "${missing.value}" is not on ${tree.page.url}. ${hint} Type the value as the page shows it, or leave it out.`;
  return new InputError('example-not-found', message, missing.name);
}

/** Puts each example on the first page that shows all of it. */
export function placeExamples(
  fields: Fields,
  examples: RecordText[],
  pages: Page[],
  limits?: Partial<PageLimits>,
): (Page & { examples: RecordText[] })[] {
  if (!pages.length) throw new InputError('no-pages', 'There is no page to find the examples on. Give at least one.');
  const trees: Tree[] = [];
  const placed = pages.map((page) => ({ ...page, examples: [...((page as ExamplePage).examples ?? [])] }));
  for (const example of examples) {
    let closest: { tree: Tree; missing: MissingValue[] } | undefined;
    const index = pages.findIndex((page, at) => {
      const tree = (trees[at] ??= withEmbeddedJson(parsePage(page, limits)));
      const missing = missingFrom(tree, fields, example);
      if (!closest || missing.length < closest.missing.length) closest = { tree, missing };
      return !missing.length;
    });
    if (closest && index < 0) throw notFound(closest.tree, closest.missing[0]);
    placed[index].examples.push(example);
  }
  return placed;
}
