import { inspectTree } from './trust/inspect.js';
import { reasonFor } from './trust/reasons.js';
import type { Reason } from './trust/verdict.js';
import type { Page } from './page/page.js';
import type { Wrapper } from './profile/wrapper.js';
import { compareOutputs } from './profile/compare.js';
import { deriveAfresh } from './derive.js';
import { DEFAULT_TUNING } from './match/rank.js';
import { usablePages } from './trust/sample.js';

/** Two sets of rules seldom agree on every odd record. */
const TOLERANCE = 0.05;

/**
 * Derives the wrapper afresh and compares its output with that of the present rules. On a changed template the present
 * rules need the confirmation; on an unchanged one, only a trusted derivation overrules them.
 */
export function secondOpinion(wrapper: Wrapper, sample: Page[], suspicions: Reason[]): Reason[] {
  const redesigned = suspicions.some(({ code }) => code === 'template-changed');
  const trees = usablePages(sample, wrapper.settings.limits).filter(
    (tree) => inspectTree(wrapper, tree).summary.state === 'records',
  );
  const fresh = trees.length ? deriveAfresh(wrapper, trees, DEFAULT_TUNING) : undefined;
  if (!fresh?.wrapper) return redesigned ? [reasonFor('unconfirmed', undefined, 1, 0)] : [];
  if (!redesigned && !fresh.trusted) return [];
  const {
    counts: [present, derived],
    common,
    fields,
  } = compareOutputs(wrapper, fresh.wrapper, trees);
  const reasons = [...fields]
    .filter(([, pairs]) => pairs.length > TOLERANCE * common)
    .map(([name, [[found, expected]]]) => reasonFor('values-differ', name, expected, found));
  return common < (1 - TOLERANCE) * Math.max(present, derived)
    ? [reasonFor('records-differ', undefined, derived, present), ...reasons]
    : reasons;
}
