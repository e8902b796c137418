import type { Tree } from '../page/tree.js';
import type { Note, Rules } from '../wrapper/wrapper.js';
import { WRAPPER_FORMAT, type Wrapper } from '../profile/wrapper.js';
import { inspectTree } from './inspect.js';
import { emptyLexicon, withHarvest, type Lexicon } from '../profile/lexicon.js';
import { emptyProfile, withRun } from '../profile/profile.js';
import { addSummary, emptyTally, type Tally } from './tally.js';

export function tallyTrees(wrapper: Wrapper, trees: Tree[]): Tally {
  return trees.reduce((tally, tree) => addSummary(tally, inspectTree(wrapper, tree).summary), emptyTally());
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
