import { jsonInScript } from './script-json.js';
import { CODE_MEMBER, JSON_MEMBER, TEXT, type Tag } from './tags.js';
import { fold, nodeText } from './text.js';
import type { Tree } from './tree.js';

const MAX_JSON_DEPTH = 40;

/** The JSON of the page's scripts: those that are JSON-LD, or the others. */
export const embeddedDocuments = (tree: Tree, linked: boolean): unknown[] =>
  tree.scripts
    .filter((script) => script.linkedData === linked)
    .flatMap(({ start, end }) => jsonInScript(tree.page.html.slice(start, end)).map(({ value }) => value));

/** The page's JSON-LD documents. */
export const linkedData = (tree: Tree): unknown[] => embeddedDocuments(tree, true).flat();

/** The JSON that a node of embedded JSON stands for, with every number and flag as text. */
export function valueAt(tree: Tree, node: number): unknown {
  const members = tree.children(node);
  const isMember = (child: number): boolean => tree.tag[child] === JSON_MEMBER || tree.tag[child] === CODE_MEMBER;
  if (!members.every(isMember)) return nodeText(tree, node);
  const entries = members.map((member) => [tree.attribute(member, 'class'), valueAt(tree, member)] as const);
  return entries[0]?.[0]?.endsWith('-item') ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

function appendJson(tree: Tree): void {
  const add = (tag: Tag, parent: number, offset: number, literal: string): number => {
    const node = tree.tag.push(tag) - 1;
    tree.parent.push(parent);
    tree.end.push(node + 1);
    tree.offset.push(offset);
    tree.detail.push(-1);
    tree.literals.set(node, literal);
    return node;
  };
  let member = JSON_MEMBER;
  const append = (key: string, value: unknown, parent: number, offset: number, depth: number): void => {
    if (value === null || value === undefined || value === '' || depth > MAX_JSON_DEPTH) return;
    const node = add(member, parent, offset, key.replace(/\s/g, '_'));
    if (typeof value !== 'object') add(TEXT, node, offset, String(value));
    else if (Array.isArray(value)) for (const item of value) append(`${key}-item`, item, node, offset, depth + 1);
    else for (const [name, inner] of Object.entries(value)) append(name, inner, node, offset, depth + 1);
    tree.end[node] = tree.size;
  };
  const found = tree.scripts.flatMap(({ start, end, linkedData }) =>
    jsonInScript(tree.page.html.slice(start, end)).map((json) => ({ ...json, start, linkedData })),
  );
  for (const { value, whole, start, linkedData } of found.sort(
    (one, other) => Number(other.whole) - Number(one.whole),
  )) {
    member = whole ? JSON_MEMBER : CODE_MEMBER;
    append(linkedData ? 'linked-data' : 'state', value, 0, start, 0);
  }
  tree.end[0] = tree.size;
  tree.forgetMemos();
}

function indexObjects(tree: Tree): Map<string, number[]> {
  const index = new Map<string, number[]>();
  for (let node = tree.markupSize; node < tree.size; node++) {
    if (!tree.isText(node)) continue;
    const [text, object] = [fold(tree.rawText(node)), tree.ancestor(node, 2)];
    const known = index.get(text);
    if (!known) index.set(text, [object]);
    else if (known.at(-1) !== object) known.push(object);
  }
  return index;
}

/** The embedded objects that have a member with this text. A script in which several have it names none of them. */
export function objectsNamed(tree: Tree, text: string): number[] {
  const objects = tree.memo(indexObjects).get(fold(text)) ?? [];
  if (objects.length > tree.scripts.length * 2) return [];
  return objects.filter(
    (one) => one > 0 && objects.every((other) => other === one || tree.offset[other] !== tree.offset[one]),
  );
}

/** Adds JSON-LD and embedded state to the tree as nodes, so that the same rules can find records and values in them. */
export function withEmbeddedJson(tree: Tree): Tree {
  tree.memo(appendJson);
  return tree;
}
