import { derive } from './derive.js';
import { checkedKey, checkedSettings, checkFields } from './match/examples/validate.js';
import type { Page } from './page/page.js';
import type { Fields } from './values/fields.js';
import type { Settings } from './wrapper/settings.js';
import { checkFormat, type Wrapper } from './profile/wrapper.js';
import { noProposal, type Proposal } from './trust/proposal.js';
import { DEFAULT_TUNING, type Tuning } from './match/ranker/rank.js';
import { NO_USABLE_PAGE, usablePages } from './trust/sample.js';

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
  return (
    derive({ rules: { fields, key, settings }, fields, trees, sources: wrappers, tuning }) ??
    noProposal('no-records', 'Nothing on these pages looks like the records of this topic.')
  );
}

/** A wrapper for an unseen site, from the wrappers of other sites of its topic. Each page is auxiliary to the others. */
export function adapt(wrappers: Wrapper[], pages: Iterable<Page>, options?: AdaptOptions): Proposal {
  return adaptTuned(DEFAULT_TUNING, wrappers, pages, options);
}
