import { newWrapper, tallyTrees } from './trust/new-wrapper.js';
import { best } from './page/statistics.js';
import { withEmbeddedJson } from './page/embedded-json.js';
import type { Tree } from './page/tree.js';
import { lackedFields, type Layout } from './wrapper/wrapper.js';
import type { Wrapper } from './profile/wrapper.js';
import { deriveFromColumns } from './induce/from-columns.js';
import { deriveFromKnown, findKnownRecords, type KnownRecord } from './induce/from-known.js';
import { continuity, coverage, filling } from './trust/gate.js';
import { knownEvidence, unknownEvidence } from './trust/known-evidence.js';
import { gatherKnowledge } from './match/knowledge.js';
import { noProposal, propose, type Evidence, type Proposal } from './trust/proposal.js';
import type { Tuning } from './match/rank.js';
import { regionsOf } from './trust/sample.js';

/** With fewer, the known records may be a side box that happens to show them. */
const ENOUGH_KNOWN = 3;

/** The known records on some pages, if they are enough to go by. */
export function knownOn(old: Wrapper, trees: Tree[]): KnownRecord[] {
  if (old.layouts[0].embeddedJson) trees.forEach(withEmbeddedJson);
  const known = findKnownRecords(old, regionsOf(trees));
  return known.length >= (old.layouts[0].records.anchor ? ENOUGH_KNOWN : 1) ? known : [];
}

/** Derives a site's wrapper afresh, with no use of its old rules: from known records if it can, else from columns. */
export function deriveAfresh(
  old: Wrapper,
  trees: Tree[],
  tuning: Tuning,
  known: KnownRecord[] = knownOn(old, trees),
): Proposal {
  const lacked = lackedFields(old);
  const fields = Object.fromEntries(Object.entries(old.fields).filter(([name]) => !lacked.includes(name)));
  const knowledge = gatherKnowledge([old], fields, old.key);
  if (!knowledge)
    return noProposal('no-records', 'The wrapper has never harvested a record, so nothing tells what to look for.');
  const regions = regionsOf(trees).map(
    (region) => known.find((example) => example.region.tree === region.tree)?.region ?? region,
  );
  const judge = (layout: Layout, own: (wrapper: Wrapper) => Evidence[]): Proposal => {
    const wrapper = newWrapper({ ...old, layouts: [layout] }, [], trees, old.lexicon);
    const tally = tallyTrees(wrapper, trees);
    const filled = filling(wrapper, tally, knowledge).filter(({ field }) => !lacked.includes(field ?? ''));
    return propose(wrapper, [...own(wrapper), ...continuity(old, wrapper, trees), ...coverage(tally), ...filled]);
  };
  const fromKnown = deriveFromKnown(old, known, regions);
  const byKnown = (wrapper: Wrapper): Evidence[] =>
    known.length ? [...knownEvidence(wrapper, known).findings, ...unknownEvidence(old, wrapper, trees)] : [];
  const first = fromKnown && judge(fromKnown, byKnown);
  if (first?.trusted) return first;
  const derived = deriveFromColumns({ ...old, fields }, knowledge, regions, tuning);
  const second = derived && judge(derived.layout, (wrapper) => [...byKnown(wrapper), ...derived.evidence]);
  const doubts = ({ evidence }: Proposal): number => evidence.filter(({ supports }) => !supports).length;
  return (
    best([first ?? [], second ?? []].flat(), (proposal) => -doubts(proposal)) ??
    noProposal('no-records', 'Nothing on these pages looks like the records harvested before.')
  );
}
