import { discoverTrees } from './discover.js';
import { readByMeaning } from './induce/by-meaning.js';
import { layoutsFromColumns } from './induce/from-columns.js';
import { layoutFromKnown } from './induce/from-known.js';
import { assignColumns, type Assignment } from './match/ranker/assign.js';
import type { FieldMeaning } from './match/field-meanings.js';
import { gatherKnowledge, type Knowledge } from './match/knowledge.js';
import { findKnownRecords, type KnownRecord } from './match/known-records.js';
import type { Tuning } from './match/ranker/rank.js';
import { withEmbeddedJson } from './page/embedded-json.js';
import { best } from './page/statistics.js';
import type { Tree } from './page/tree.js';
import type { Wrapper } from './profile/wrapper.js';
import { leastReproduced, MIN_REPRODUCED } from './trust/gate/columns.js';
import { gate } from './trust/gate/gate.js';
import { newWrapper } from './trust/new-wrapper.js';
import { noProposal, propose, type Proposal } from './trust/proposal.js';
import { regionsOf } from './trust/sample.js';
import type { Fields } from './values/fields.js';
import { productPartsOf } from './values/product-topic.js';
import { applyLayout } from './wrapper/apply.js';
import { lackedFields, type Layout, type Rules } from './wrapper/wrapper.js';

/* What `repair` and `adapt` share: a layout from each kind of evidence in turn, until the gate trusts one. */

export interface Task {
  rules: Omit<Rules, 'layouts'>;
  /** The fields to look for. */
  fields: Fields;
  trees: Tree[];
  /** The wrappers whose harvests say what the fields look like. */
  sources: Wrapper[];
  /** For a repair: the site's own wrapper. */
  old?: Wrapper;
  tuning: Tuning;
}

interface Grounds {
  knowledge: Knowledge;
  known: KnownRecord[];
  discovery(): Proposal | undefined;
}

interface Derived {
  layout: Layout;
  assignment?: Assignment;
}

const COME_AND_GO: FieldMeaning[] = ['oldPrice', 'availability'];

const doubtsOf = ({ evidence }: Proposal): number => evidence.filter(({ supports }) => !supports).length;

/** What the built-in knowledge of products makes of the pages, if the topic is one of products. */
function discoveryOf({ rules, fields, trees }: Task, { single, lead }: Knowledge): Proposal | undefined {
  const { title, price, url } = productPartsOf(fields);
  if (title !== lead.name || !price) return undefined;
  const proposal = discoverTrees(trees, { ...rules, fields, key: [url ?? title] });
  return proposal.wrapper && !proposal.wrapper.layouts[0].records.anchor === single ? proposal : undefined;
}

function fromColumns({ rules, fields, trees, tuning }: Task, knowledge: Knowledge): Derived | undefined {
  for (const assignment of assignColumns(knowledge, regionsOf(trees), tuning)) {
    let top: { layout: Layout; reproduced: number } | undefined;
    for (const layout of layoutsFromColumns({ ...rules, fields }, knowledge, assignment)) {
      const records = trees.flatMap((tree) => applyLayout({ ...rules, layouts: [layout] }, layout, tree));
      const reproduced = leastReproduced(assignment, records);
      if (!top || reproduced > top.reproduced) top = { layout, reproduced };
      if (reproduced >= MIN_REPRODUCED) break;
    }
    if (top) return { layout: top.layout, assignment };
  }
  return undefined;
}

function knownOn({ old, trees }: Task): KnownRecord[] {
  if (old?.layouts[0].embeddedJson) trees.forEach(withEmbeddedJson);
  return old ? findKnownRecords(old, regionsOf(trees)) : [];
}

function judged(task: Task, grounds: Grounds, { layout, assignment }: Derived, byMeaning: FieldMeaning[]): Proposal {
  const { rules, fields, trees, old } = task;
  const { knowledge, known } = grounds;
  const names = {
    title: knowledge.lead.name,
    ...Object.fromEntries([...knowledge.meanings].map((pair) => pair.toReversed())),
  };
  const needsDiscovery = assignment || (knowledge.single && byMeaning.some((part) => names[part]));
  const discovery = needsDiscovery ? grounds.discovery() : undefined;
  const layouts = [
    readByMeaning({ ...rules, layouts: [layout] }, names, byMeaning, trees, discovery?.wrapper?.layouts[0]),
  ];
  const wrapper = newWrapper({ ...rules, layouts }, [], trees, old?.lexicon);
  return propose(
    wrapper,
    gate({ wrapper, fields, trees, knowledge, old, known, assignment, discovery: assignment && discovery }),
  );
}

/** A field that the gate doubts when it is read by its place is tried by its meaning, and the other way round. */
function proposalsOf(task: Task, grounds: Grounds, derived?: Derived): Proposal[] {
  if (!derived) return [];
  const first = judged(task, grounds, derived, COME_AND_GO);
  const doubted = first.evidence.flatMap(
    ({ supports, field = '' }) => (!supports && grounds.knowledge.meanings.get(field)) || [],
  );
  const others = (['price', ...COME_AND_GO] as const).filter(
    (part) => COME_AND_GO.includes(part) !== doubted.includes(part),
  );
  return doubted.length ? [first, judged(task, grounds, derived, others)] : [first];
}

/** Discovery's own wrapper, if it reads every field that the ranker would seek. Both gates must trust it. */
function fromProducts(task: Task, grounds: Grounds): Proposal[] {
  const discovery = grounds.discovery();
  const parts = Object.values(productPartsOf(task.fields));
  if (!discovery?.wrapper || Object.keys(task.fields).some((name) => !parts.includes(name))) return [];
  const lacked = lackedFields(discovery.wrapper);
  if (grounds.knowledge.fields.some(({ name, meaning = 'price' }) => meaning === 'price' && lacked.includes(name)))
    return [];
  const { wrapper, evidence } = judged(task, grounds, { layout: discovery.wrapper.layouts[0] }, []);
  const own = discovery.evidence.filter(
    ({ code, supports }) => !evidence.some((finding) => finding.code === code && (supports || !finding.supports)),
  );
  return [propose(wrapper as Wrapper, [...own, ...evidence])];
}

/** A wrapper for some pages that owes nothing to earlier rules, with the gate's findings. Undefined if no list fits. */
export function derive(task: Task): Proposal | undefined {
  const { rules, fields, trees, old } = task;
  const knowledge = gatherKnowledge(task.sources, fields, rules.key);
  if (!knowledge) return undefined;
  let discovered: [Proposal | undefined] | undefined;
  const grounds: Grounds = {
    knowledge,
    known: knownOn(task),
    discovery: () => (discovered ??= [discoveryOf(task, knowledge)])[0],
  };
  const layout = old && layoutFromKnown({ ...old, fields }, grounds.known, regionsOf(trees));
  const proposals = proposalsOf(task, grounds, layout && { layout });
  const isOpen = (): boolean => !proposals.some(({ trusted }) => trusted);
  if (isOpen()) proposals.push(...fromProducts(task, grounds));
  if (isOpen()) proposals.push(...proposalsOf(task, grounds, fromColumns(task, knowledge)));
  return best(proposals, (proposal) => -doubtsOf(proposal));
}

/** Derives a site's wrapper again, from what it has harvested. Fields that it never had stay out. */
export function deriveAfresh(old: Wrapper, trees: Tree[], tuning: Tuning): Proposal {
  const lacked = lackedFields(old);
  const fields = Object.fromEntries(Object.entries(old.fields).filter(([name]) => !lacked.includes(name)));
  const why = old.lexicon.records.length
    ? 'Nothing on these pages looks like the records harvested before.'
    : 'The wrapper has never harvested a record, so nothing tells what to look for.';
  return derive({ rules: old, fields, trees, sources: [old], old, tuning }) ?? noProposal('no-records', why);
}
