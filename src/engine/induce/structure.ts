import { signatureOf } from '../page/marks.js';
import type { FoundRecord } from '../wrapper/apply.js';
import type { StructureNode } from '../wrapper/wrapper.js';
import { best, groupBy, hoeffdingBound, mean, share, tallyOf } from '../page/statistics.js';

const RECORD = 'record';
/** The thesis's t. */
const RISK = 0.2;
/** A node repeats when more than this share of the records have it twice. */
const REPETITION_SHARE = 0.05;

/** Of `records` that have the node `parent`, `children` have the node in question under it. */
export interface Parentage {
  parent: string;
  records: number;
  children: number;
}

/** Reduce_Nodes: the parent under which a node is significantly likelier than under every other, if there is one. */
export function reduceNodes(parentages: Parentage[], risk: number = RISK): string | undefined {
  const probability = ({ children, records }: Parentage): number => children / records;
  const top = best(parentages, probability) as Parentage;
  const beats = (other: Parentage): boolean =>
    probability(top) - probability(other) > hoeffdingBound(top.records, risk) + hoeffdingBound(other.records, risk);
  return parentages.every((other) => other === top || beats(other)) ? top.parent : undefined;
}

interface Edge {
  label: string;
  parent: string;
  position: number;
}

/** A record's own nesting: its inner nodes are the elements in which the ways to two of its fields part. */
function edgesOf({ territory: { tree }, values, groups }: FoundRecord): Edge[] {
  const leaves = [
    ...Object.entries(values).flatMap(([label, hits]) => hits.map(({ node }) => ({ label, node }))),
    ...Object.entries(groups).flatMap(([label, members]) =>
      members.map(({ territory }) => ({ label, node: territory.anchor })),
    ),
  ].sort((one, other) => one.node - other.node);
  if (!leaves.length) return [];
  const root = leaves.reduce((common, { node }) => tree.commonAncestor(common, node), leaves[0].node);
  const forks = new Set(
    leaves
      .slice(1)
      .flatMap((leaf, index) =>
        leaf.label === leaves[index].label ? [] : tree.commonAncestor(leaves[index].node, leaf.node),
      ),
  );
  const labelOf = (node: number): string =>
    node === root ? RECORD : `<${signatureOf(tree, tree.isText(node) ? tree.parent[node] : node)}>`;
  const parentOf = (node: number): string => {
    while (node > root && !forks.has(node)) node = tree.parent[node];
    return labelOf(Math.max(node, root));
  };
  return [
    ...leaves.map(({ label, node }) => ({ label, parent: parentOf(node), position: node - root })),
    ...[...forks]
      .filter((node) => node !== root)
      .map((node) => ({ label: labelOf(node), parent: parentOf(tree.parent[node]), position: node - root })),
  ];
}

/**
 * Record structure inference. Any item may be missing or out of order. A node seen under several parents goes to the
 * one that Reduce_Nodes names, or else up to the record, which covers them all.
 */
export function inferStructure(records: FoundRecord[]): StructureNode {
  const edgeLists = records.map(edgesOf);
  const having = tallyOf(edgeLists.flatMap((edges) => [RECORD, ...new Set(edges.map(({ label }) => label))]));
  const nodes = [...groupBy(edgeLists.flat(), ({ label }) => label)].map(([label, edges]) => {
    const parentages = [...new Set(edges.map(({ parent }) => parent))].map((parent) => ({
      parent,
      records: having.get(parent) ?? 1,
      children: edgeLists.filter((list) => list.some((edge) => edge.label === label && edge.parent === parent)).length,
    }));
    const twice = share(edgeLists, (list) => list.filter((edge) => edge.label === label).length > 1);
    return {
      label,
      parent: reduceNodes(parentages) ?? RECORD,
      repeated: twice > REPETITION_SHARE && label[0] !== '<',
      position: mean(edges.map(({ position }) => position)),
    };
  });
  const reachesRecord = (label: string, steps: number): boolean =>
    label === RECORD ||
    (steps > 0 && reachesRecord(nodes.find((node) => node.label === label)?.parent ?? RECORD, steps - 1));
  for (const node of nodes) if (!reachesRecord(node.parent, nodes.length)) node.parent = RECORD;
  nodes.sort((one, other) => one.position - other.position);
  const childrenOf = (parent: string): StructureNode[] =>
    nodes
      .filter((node) => node.parent === parent && node.label !== RECORD)
      .flatMap(({ label, repeated }) => {
        if (label[0] !== '<') return [{ label, ...(repeated && { repeated }) }];
        const children = childrenOf(label);
        return children.length > 1 ? [{ label, children }] : children;
      });
  return { label: RECORD, children: childrenOf(RECORD) };
}

/** The signature of the element that holds a field, unless that is the record itself. */
export function parentOfField({ label, children = [] }: StructureNode, field: string): string | undefined {
  if (children.some((child) => child.label === field)) return label === RECORD ? undefined : label.slice(1, -1);
  return children.map((child) => parentOfField(child, field)).find(Boolean);
}
