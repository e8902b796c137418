import type { Tree } from '../page/tree.js';
import type { Note, Rules } from '../wrapper/wrapper.js';
import { WRAPPER_FORMAT, type Wrapper } from '../profile/wrapper.js';
import { inspectTree } from './inspect.js';
import { emptyLexicon, withHarvest, type Lexicon } from '../profile/lexicon.js';
import { emptyProfile, withoutShapes, withRun } from '../profile/profile.js';
import { addSummary, emptyTally, type Tally } from './tally.js';

/** What rules read from some pages, with nothing doubted: the shapes that other rules knew say nothing of these. */
export function tallyTrees(wrapper: Wrapper, trees: Tree[]): Tally {
  const trusting = { ...wrapper, profile: withoutShapes(wrapper.profile) };
  return trees.reduce((tally, tree) => addSummary(tally, inspectTree(trusting, tree, true).summary), emptyTally());
}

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
  // Through JSON: the result then shares nothing with the pages, and is the same before and after it is stored.
  return JSON.parse(
    JSON.stringify({ ...blank, profile: withRun(blank.profile, totals), lexicon: withHarvest(lexicon, harvest, key) }),
  );
}
