import { mayBeSeveral } from '../../match/ranker/candidates.js';
import { isCutShort } from '../../page/text-shape.js';
import { fullerText, isEchoed, statedList, statementsOf } from '../../match/statements.js';
import { isBadge, isHidden, isUnder } from '../../page/cues.js';
import { signatureOf } from '../../page/marks.js';
import { groupBy, share, tallyOf } from '../../page/statistics.js';
import { fold, nodeText, textOf } from '../../page/text.js';
import type { Tree } from '../../page/tree.js';
import type { ValueField } from '../../values/fields.js';
import type { FoundRecord, Hit } from '../../wrapper/apply.js';
import { compileSource } from '../../wrapper/reading.js';
import type { Rules, ValueRules } from '../../wrapper/wrapper.js';
import { finding, quoted, type Evidence } from '../proposal.js';

/* A wrong wrapper usually has the right column with bad edges. These findings ask the page where its values end. */

const MAX_ODD = 0.1;
/** Words that stand beside the value in so many records are a label. */
const LABEL_SHARE = 0.3;
const MAX_NAME_NODES = 12;

const wordsIn = (text: string): string[] => text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
const without = (text: string, hits: Hit[]): string => hits.reduce((rest, hit) => rest.replace(hit.text, '\n'), text);
const isStated = (tree: Tree, { text }: Hit): boolean => statementsOf(tree, text).length > 0;
const isHeading = (tree: Tree, element: number): boolean => tree.tag[element].group === 'HTML_HEADING';

/** What is left of the texts that a field's values are cut from, apart from other fields that a sign sets off. */
function cutAway(record: FoundRecord, hits: Hit[], field: ValueField, { ways }: ValueRules): string {
  const { tree } = record.territory;
  const others = Object.values(record.values).flatMap((each) => (each === hits ? [] : each));
  return [...groupBy(hits, ({ node }) => node)]
    .map(([node, own]) => {
      const texts = ways.map(({ reading }) => {
        // An element that is left out behind a value is a remark on it. One before it may be its beginning.
        const whole = compileSource({ ...reading, drop: undefined }, field)(tree, node);
        return whole.startsWith(own[0].text) ? compileSource(reading, field)(tree, node) : whole;
      });
      const rest = without(texts.find((text) => text.includes(own[0].text)) ?? '', own);
      const unexplained = without(rest, others);
      return /\n *\n/.test(unexplained) ? rest : unexplained;
    })
    .join('\n');
}

/** What else the heading or the link around a record's name shows, apart from badges and other fields. */
function besideName({ territory: { tree, element }, values }: FoundRecord, [{ node }]: Hit[]): string {
  let outer = node;
  for (let at = tree.parent[node]; at > element.from && tree.end[at] - at <= MAX_NAME_NODES; at = tree.parent[at]) {
    if (isHeading(tree, at) || (tree.tag[at].name === 'a' && !tree.tag[outer].block)) outer = at;
    if (tree.tag[at].block) break;
  }
  const hosts = Object.values(values).flatMap((hits) => hits.map((hit) => hit.node));
  const isOwn = (at: number): boolean => at !== outer && (isBadge(tree, at) || isHidden(tree, at) || at === node);
  const rest = outer === node ? '' : textOf(tree, tree.rangeOf(outer), isOwn);
  return hosts.reduce((text, host) => (host === outer ? text : text.replace(nodeText(tree, host), '\n')), rest);
}

/** Whether a value is one of several lines of a text, and the next is neither labelled nor another field. */
function hasFurtherLine({ territory: { tree }, values }: FoundRecord, [{ node }, second]: Hit[]): boolean {
  const taken = Object.values(values).flat();
  const isFree = (line: string): boolean =>
    /^[^:：]*\p{L}[^:：]*$/u.test(line) && !taken.some(({ text }) => line.includes(text) || text.includes(line));
  const isLine = (at: number): boolean => tree.parent[at] === tree.parent[node] && tree.isText(at);
  const goesOn = (step: number): boolean =>
    isLine(node + 2 * step) && tree.tag[node + step].name === 'br' && isFree(nodeText(tree, node + 2 * step));
  return !second && tree.isText(node) && [-1, 1].some(goesOn);
}

/** Does each value end where its markup does, or at a label? A value that structured data states needs neither. */
export function valueEdges(rules: Rules, records: FoundRecord[], name: string): Evidence[] {
  const { lead, fields } = rules.layouts[0].records;
  const [field, fieldRules] = [rules.fields[name] as ValueField, fields[name]];
  if (field.type !== 'text' || !('ways' in fieldRules)) return [];
  const having = records.filter(({ values }) => values[name]);
  const rests = having.map((record) => {
    const hits = record.values[name];
    if (hits.every((hit) => isStated(record.territory.tree, hit))) return '';
    if (isEchoed(record.territory, hits[0].text) && !isCutShort(hits[0].text)) return '';
    const fuller = fullerText(record.territory, hits[0].text);
    if (fuller) return fuller;
    return `${cutAway(record, hits, field, fieldRules)}\n${name === lead ? besideName(record, hits) : ''}`;
  });
  const uses = tallyOf(rests.flatMap((rest) => [...new Set(wordsIn(rest))]));
  const isLabel = (word: string): boolean => (uses.get(word) ?? 0) >= Math.max(2, LABEL_SHARE * having.length);
  // A word that opens every name, with no sign after it, is a brand and no label.
  const runsOn = (rest: string): boolean => name === lead && /[\p{L}\d] *\n|\n *[\p{L}\d]/u.test(rest);
  const loose = rests.map(
    (rest, at) =>
      runsOn(rest) ||
      !wordsIn(rest.replace(/^[^\n]*[:：] *\n/, '')).every(isLabel) ||
      (rest !== '' && hasFurtherLine(having[at], having[at].values[name])),
  );
  const odd = loose.indexOf(true);
  const supports = share(loose, Boolean) <= MAX_ODD;
  const message = supports
    ? `The values of ${name} end where their markup does.`
    : `${quoted(having[odd].values[name][0].text)} is only a part of a longer text, and nothing says that ${name} ends there.`;
  return [finding('value-edges', supports, message, name)];
}

const kindOf = (tree: Tree, node: number): string =>
  [node, tree.parent[node]].map((at) => signatureOf(tree, at)).join('<');

/** The outermost element that shows nothing but this node's text. */
function itemAround(tree: Tree, node: number, others: number[]): number {
  let item = node;
  const isAlone = (parent: number): boolean => others.every((other) => other === node || !tree.holds(parent, other));
  while (tree.tag[item].name !== 'li' && tree.parent[item] > 0 && isAlone(tree.parent[item])) {
    if (nodeText(tree, tree.parent[item]) !== nodeText(tree, node)) break;
    item = tree.parent[item];
  }
  return item;
}

/** An item in the markup of a record's own that the rules leave out. */
function itemLeftOut({ territory: { tree, element }, values }: FoundRecord, hits: Hit[]): string | undefined {
  const nodes = hits.map(({ node }) => node);
  const items = nodes.map((node) => itemAround(tree, node, nodes));
  const [kinds, parents] = [
    new Set(items.map((item) => kindOf(tree, item))),
    new Set(items.map((item) => tree.parent[item])),
  ];
  const [tags, lists] = [
    new Set(items.map((item) => tree.tag[item])),
    new Set([...parents].map((list) => tree.ancestor(list, 2))),
  ];
  const taken = fold(
    [
      ...items.map((item) => nodeText(tree, item)),
      ...Object.values(values)
        .flat()
        .map(({ text }) => text),
    ].join(),
  );
  for (let node = element.from + 1; node < Math.min(element.to, tree.markupSize); node++) {
    if (!tags.has(tree.tag[node]) || tree.isText(node) || !nodeText(tree, node) || isHidden(tree, node)) continue;
    const isNear = kindOf(tree, node).includes('.') || lists.has(tree.ancestor(node, 3));
    const isLike = parents.has(tree.parent[node]) ? tree.tag[node].block : kinds.has(kindOf(tree, node)) && isNear;
    const text = nodeText(tree, node);
    if (isLike && !taken.includes(fold(text)) && !looksLikeHeading(tree, { node, text })) return text;
  }
  return undefined;
}

function looksLikeHeading(tree: Tree, { node, text }: Pick<Hit, 'node' | 'text'>): boolean {
  let inner = node;
  while (inner + 1 < tree.end[node] && nodeText(tree, inner + 1) === text) inner++;
  const isStressed = (_: Tree, at: number): boolean =>
    at >= node && (isHeading(tree, at) || ['b', 'strong', 'th', 'dt'].includes(tree.tag[at].name));
  return /[:：]$/.test(text) || isUnder(tree, inner, isStressed);
}

function faultOfList(record: FoundRecord, hits: Hit[], joins: boolean): string | undefined {
  const { tree } = record.territory;
  const headings = hits.filter((hit) => looksLikeHeading(tree, hit));
  if (headings.length && headings.length < hits.length)
    return `takes in ${quoted(headings[0].text)}, which looks like a heading`;
  const stated = statedList(
    tree,
    hits.map(({ text }) => text),
  );
  const several = !stated && !joins && hits.find(({ text }) => mayBeSeveral(text));
  if (several) return `has ${quoted(several.text)}, which may be several values`;
  if (stated && stated.length !== hits.length)
    return `has ${hits.length} values where the page's structured data has ${stated.length}`;
  const leftOut = stated ? undefined : itemLeftOut(record, hits);
  return leftOut && `leaves out ${quoted(leftOut)}, which stands as its values do`;
}

/** Is each list of a field with many values whole, and nothing more? */
export function wholeLists(rules: Rules, records: FoundRecord[], name: string, known: string[]): Evidence[] {
  if (!(rules.fields[name] as ValueField).many) return [];
  const having = records.filter(({ values }) => values[name]);
  // Names hold no separator, but the lines of a recipe do.
  const joins = share(known, mayBeSeveral) > MAX_ODD / 2;
  const faults = having.flatMap((record) => faultOfList(record, record.values[name], joins) ?? []);
  const supports = faults.length <= MAX_ODD * having.length;
  const message = supports ? `Each list of ${name} is whole.` : `A list of ${name} ${faults[0]}.`;
  return [finding('whole-lists', supports, message, name)];
}
