import type { Example } from '../match/examples/example.js';
import { relearnFields, territoriesIn } from './relearn-field.js';
import { spread } from '../page/statistics.js';
import type { Tree } from '../page/tree.js';
import type { Territory } from '../wrapper/scopes.js';
import type { Layout, Rules } from '../wrapper/wrapper.js';
import { outputOf, pairByPlace, type Output } from '../profile/compare.js';

const EXAMPLES = 12;

function exampleOf({ found: { territory, values }, text }: Output, names: string[]): Example {
  const { tree, region } = territory;
  const placed = names
    .filter((name) => values[name])
    .map((name) => {
      const [first, last] = [values[name][0].node, values[name].at(-1)?.node ?? 0];
      // A value may be a line that runs on over its node's siblings.
      return [
        name,
        { from: first, to: tree.end[tree.isText(last) || !tree.tag[last].block ? tree.parent[last] : last] },
      ];
    });
  return { region: { tree, range: region }, text, at: Object.fromEntries(placed) };
}

/** Teaches a layout some fields from the output of other rules. Its anchor and its other fields stay as they are. */
export function graftFields(teacher: Rules, layout: Layout, wanted: string[], trees: Tree[]): Layout {
  // A rule that goes by meaning holds under any anchor.
  const copied = Object.entries(teacher.layouts[0].records.fields).filter(
    ([name, rules]) => wanted.includes(name) && 'builtIn' in rules,
  );
  const names = wanted.filter((name) => !copied.some(([other]) => other === name));
  const records = { ...layout.records, fields: { ...layout.records.fields, ...Object.fromEntries(copied) } };
  const territories: Territory[] = [];
  const taught: [Territory, Output][] = [];
  for (const tree of trees) {
    const onPage = territoriesIn(teacher, layout, [tree]);
    pairByPlace(onPage, outputOf(teacher, tree), ({ found }) => found.territory).forEach((output, index) => {
      territories.push(onPage[index]);
      if (output) taught.push([onPage[index], output]);
    });
  }
  const showing = names.flatMap((name) =>
    spread(
      taught.filter(([, { text }]) => text[name]),
      3,
    ),
  );
  const examples = new Map(
    [...spread(taught, EXAMPLES), ...showing].map(([territory, output]) => [territory, exampleOf(output, names)]),
  );
  return relearnFields(teacher, { ...layout, records }, names, territories, (territory) => examples.get(territory));
}
