import type { Tree } from '../page/tree.js';
import type { Layout, Note, Rules } from '../wrapper/wrapper.js';
import { WRAPPER_FORMAT, type Wrapper } from '../profile/wrapper.js';
import { inspectTree } from './check/inspect.js';
import { emptyLexicon, withHarvest, type Lexicon } from '../profile/lexicon.js';
import { emptyProfile, restartedFrom, withoutShapes, withRun } from '../profile/profile.js';
import { addTotals, columnOf, countOf, emptyTotals, ratio } from '../profile/totals.js';
import { addSummary, emptyTally, type Tally } from './check/tally.js';

const MOST = 0.5;

const tallyOf = (wrapper: Wrapper, trees: Tree[]): Tally =>
  trees.reduce((tally, tree) => addSummary(tally, inspectTree(wrapper, tree, true).summary), emptyTally());

/** Through JSON: the result then shares nothing with the pages, and is the same before and after it is stored. */
const stored = (wrapper: Wrapper): Wrapper => JSON.parse(JSON.stringify(wrapper)) as Wrapper;

/** What rules read from some pages, with nothing doubted: the shapes that other rules knew say nothing of these. */
export const tallyTrees = (wrapper: Wrapper, trees: Tree[]): Tally =>
  tallyOf({ ...wrapper, profile: withoutShapes(wrapper.profile) }, trees);

/** Gives rules their first profile, from what they extract from these pages. */
export function newWrapper(rules: Rules, notes: Note[], trees: Tree[], lexicon: Lexicon = emptyLexicon()): Wrapper {
  const { fields, key, settings, layouts } = rules;
  const blank: Wrapper = {
    format: WRAPPER_FORMAT,
    fields,
    key,
    settings,
    layouts,
    notes,
    profile: emptyProfile(),
    lexicon: emptyLexicon(),
  };
  const { totals, harvest } = tallyTrees(blank, trees);
  return stored({ ...blank, profile: withRun(blank.profile, totals), lexicon: withHarvest(lexicon, harvest, key) });
}

/**
 * A known site's wrapper with new layouts. A field most of whose values still stand as they always did keeps its shapes
 * and answers, or a repair would publish what is in doubt by starting afresh.
 */
export function withLayouts(old: Wrapper, layouts: Layout[], trees: Tree[]): Wrapper {
  const fresh = newWrapper({ ...old, layouts }, [], trees, old.lexicon);
  const keeping = (names: string[]): Wrapper => {
    const columns = Object.entries(fresh.profile.columns).map(([name, { shapes: _, ...column }]) => [
      name,
      names.includes(name) ? { ...column, shapes: old.profile.columns[name].shapes } : column,
    ]);
    const answers = old.profile.answers?.filter(({ field }) => names.includes(field));
    const profile = { ...withoutShapes(fresh.profile), columns: Object.fromEntries(columns), answers };
    return { ...fresh, profile, lexicon: old.lexicon };
  };
  const shaped = Object.keys(fresh.profile.columns).filter((name) =>
    Object.keys(columnOf(fresh.profile, name).shapes ?? {}).some((shape) =>
      countOf(columnOf(old.profile, name).shapes ?? {}, shape),
    ),
  );
  if (!shaped.length) return fresh;
  const tried = tallyOf(keeping(shaped), trees);
  const kept = shaped.filter((name) => ratio(columnOf(tried.totals, name), 'doubted', 'filled') < MOST);
  if (!kept.length) return fresh;
  const { totals, harvest } = kept.length < shaped.length ? tallyOf(keeping(kept), trees) : tried;
  const profile = restartedFrom(keeping(kept).profile, totals);
  return stored({ ...fresh, profile, lexicon: withHarvest(old.lexicon, harvest, old.key) });
}

/** A wrapper whose rules for some fields are new: what was known of those fields starts again from these pages. */
export function withNewRules(wrapper: Wrapper, layouts: Layout[], names: string[], trees: Tree[]): Wrapper {
  const isStale = (name: string): boolean =>
    names.includes(name.split('.')[0]) || !Object.hasOwn(wrapper.fields, name.split('.')[0]);
  const pruned = <T>(byField: Record<string, T>): Record<string, T> =>
    Object.fromEntries(Object.entries(byField).filter(([name]) => !isStale(name)));
  const lexicon = { ...wrapper.lexicon, records: wrapper.lexicon.records.map(pruned) };
  const next = { ...wrapper, layouts, lexicon, notes: wrapper.notes.filter(({ field }) => !isStale(field ?? '')) };
  const { totals, harvest, records } = tallyTrees(next, trees);
  const scaled = addTotals(emptyTotals(), totals, countOf(wrapper.profile.counts, 'records') / Math.max(1, records));
  const columns = { ...scaled.columns, ...pruned(wrapper.profile.columns) };
  const runs = wrapper.profile.runs.map((run) => ({ ...run, fill: pruned(run.fill) }));
  const profile = { ...wrapper.profile, template: scaled.template, counts: scaled.counts, columns, runs };
  return stored({
    ...next,
    profile: records ? profile : wrapper.profile,
    lexicon: withHarvest(lexicon, harvest, wrapper.key),
  });
}
