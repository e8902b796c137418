import { newWrapper, tallyTrees } from './trust/new-wrapper.js';
import { checkedKey, checkedSettings, checkFields } from './match/examples/validate.js';
import type { Page } from './page/page.js';
import type { Fields } from './values/fields.js';
import type { Settings } from './wrapper/settings.js';
import { checkFormat, type Wrapper } from './profile/wrapper.js';
import { deriveFromColumns } from './induce/from-columns.js';
import { coverage, filling } from './trust/gate.js';
import { gatherKnowledge } from './match/knowledge.js';
import { noProposal, propose, type Proposal } from './trust/proposal.js';
import { DEFAULT_TUNING, type Tuning } from './match/rank.js';
import { NO_USABLE_PAGE, regionsOf, usablePages } from './trust/sample.js';

/** What is known of the new site. Left out, the fields, key and classes are those of the wrappers. */
export interface AdaptOptions extends Settings {
  fields?: Fields;
  key?: string[];
}

export function adaptTuned(
  tuning: Tuning,
  wrappers: Wrapper[],
  pages: Iterable<Page>,
  options: AdaptOptions = {},
): Proposal {
  wrappers.forEach(checkFormat);
  if (!wrappers.length)
    return noProposal(
      'no-sources',
      'There is no wrapper of this topic to adapt from. Learn one site from examples first.',
    );
  const fields: Fields =
    options.fields ?? Object.assign({}, wrappers[0].fields, ...wrappers.toReversed().map((source) => source.fields));
  checkFields(fields);
  const key = checkedKey(fields, options.key ?? (options.fields ? undefined : wrappers[0].key));
  const settings = checkedSettings(fields, { classes: wrappers[0].settings.classes, ...options });
  const trees = usablePages(pages, settings.limits);
  if (!trees.length) return NO_USABLE_PAGE;
  const knowledge = gatherKnowledge(wrappers, fields, key);
  const derived = knowledge && deriveFromColumns({ fields, key, settings }, knowledge, regionsOf(trees), tuning);
  if (!knowledge || !derived)
    return noProposal('no-records', 'Nothing on these pages looks like the records of this topic.');
  const wrapper = newWrapper({ fields, key, settings, layouts: [derived.layout] }, [], trees);
  const tally = tallyTrees(wrapper, trees);
  return propose(wrapper, [...coverage(tally), ...filling(wrapper, tally, knowledge), ...derived.evidence]);
}

/** A wrapper for an unseen site, from the wrappers of other sites of its topic. Each page is auxiliary to the others. */
export function adapt(wrappers: Wrapper[], pages: Iterable<Page>, options?: AdaptOptions): Proposal {
  return adaptTuned(DEFAULT_TUNING, wrappers, pages, options);
}
