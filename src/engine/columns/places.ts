import { isUnder } from '../page/cues.js';
import { classesOf, maskNumbers, signatureOf } from '../page/marks.js';
import { positionOf } from '../page/siblings.js';
import { nearestText, nodeText } from '../page/text.js';
import { NONE, type Tree } from '../page/tree.js';
import { isLabel } from '../wrapper/conditions.js';
import type { Scope, Territory } from '../wrapper/scopes.js';

/* The ways of naming a node's place in its record. Records differ in small things, and each name overlooks others. */

/** How surely the same name means the same thing in another record. */
const STURDINESS = {
  /** The label before it, or the one that it opens with. */
  label: 4,
  /** Its own classes and attributes, or those of the nearest element above that has any. */
  role: 2,
  /** The path from the record: with all classes, with first classes, with tags alone, with positions. */
  named: 1,
  signed: 1.5,
  tagged: 1,
  counted: 1,
  /** Its position from the end, and its line in its block. */
  last: 0.4,
  line: 1,
  /** One of its classes. */
  class: 1,
  /** Words before or in it that are no label, and where its link leads. */
  after: 0.8,
  starts: 0.4,
  link: 0.8,
};

export type Naming = keyof typeof STURDINESS;

export interface PlaceName {
  naming: Naming;
  /** The same in every record that has this place. */
  key: string;
  weight: number;
}

const NAMING_ATTRIBUTES = /^(?:itemprop|property|name|rel|headers|data-(?:test|qa|cy|label|th|field|component)[\w-]*)$/;
/** Old pages style an element by these, in place of a class. */
const STYLING_ATTRIBUTES = /^(?:size|color|face|colspan)$/;
/** On a page about one thing, and for a heading, only the last steps of a path are steady. */
const NEAR_LEVELS = 4;
const MAX_LABEL_LENGTH = 40;

const roles = (tree: Tree): (string | undefined)[] => new Array(tree.size);

function listRoles(tree: Tree, node: number): string {
  let role = '';
  for (const name of tree.attributeNames(node)) {
    if (name === 'id') role += `#${maskNumbers(tree.attribute(node, name) ?? '')}`;
    else if (name === 'class' || NAMING_ATTRIBUTES.test(name) || STYLING_ATTRIBUTES.test(name))
      role += `.${tree.attribute(node, name)?.trim()}`;
  }
  return role;
}

const roleOf = (tree: Tree, node: number): string => (tree.memo(roles)[node] ??= listRoles(tree, node));

function textBefore(tree: Tree, node: number): string {
  const before = nearestText(tree, node - 1, -1);
  const text = before === NONE ? '' : nodeText(tree, before);
  const earlier = text === ':' ? nearestText(tree, before - 1, -1) : NONE;
  if (earlier !== NONE) return nodeText(tree, earlier) + text;
  // A row's heading is a label with or without its colon.
  const heads = (_: Tree, element: number): boolean =>
    /^(?:th|dt)$/.test(tree.tag[element].name) && !tree.holds(element, node);
  return before !== NONE && !isLabel(text) && isUnder(tree, before, heads) ? `${text}:` : text;
}

function lineOf(tree: Tree, node: number): number {
  let line = 0;
  for (let at = node - 1; at > 0 && node - at < MAX_LABEL_LENGTH; at--) {
    if (tree.tag[at].name === 'br') line++;
    else if (tree.tag[at].block && tree.holds(at, node)) break;
  }
  return line;
}

/** `top` is the outermost node around this one within the record's scope. */
export function placesOf({ tree, element }: Territory, scope: Scope, top: number, node: number): PlaceName[] {
  const tag = tree.tag[node].name;
  const isFar = top === 0 || scope === 'heading';
  const paths = { named: '', signed: '', tagged: '', counted: '', blocks: '' };
  let role = '';
  for (
    let [at, level] = [node, 0];
    at >= top && at > 0 && !(isFar && level === NEAR_LEVELS);
    at = tree.parent[at], level++
  ) {
    if (at === element.from) break;
    const { name } = tree.tag[at];
    const isSibling = at === top && tree.parent[at] === tree.parent[element.from];
    const offset = isSibling && name === tree.tag[element.from].name ? positionOf(tree, element.from) : 0;
    paths.named += `${name}${roleOf(tree, at)}<`;
    paths.signed += `${signatureOf(tree, at)}<`;
    paths.tagged += `${name}<`;
    paths.counted += `${name}${at === top && !offset ? '' : positionOf(tree, at) - offset}<`;
    if (tree.tag[at].block) paths.blocks += `${name}${at === top ? '' : positionOf(tree, at)}<`;
    if (!role && roleOf(tree, at)) role = paths.named;
  }
  const places: PlaceName[] = [];
  const add = (naming: Naming, name: string | number, share: number = 1): unknown =>
    places.push({ naming, key: `${tag} ${naming} ${name}`, weight: STURDINESS[naming] * share });
  // Without classes the paths are one and the same, and must not vote three times.
  add('named', paths.named, paths.named === paths.signed ? 0.3 : 1);
  add('signed', paths.signed);
  add('tagged', paths.tagged, paths.tagged === paths.signed ? 0.3 : 1);
  add('counted', paths.counted);
  if (role) add('role', role);
  add('last', `${positionOf(tree, node, 'fromEnd')} ${paths.counted.slice(paths.counted.indexOf('<'))}`);
  if (!tree.tag[node].block) add('line', `${lineOf(tree, node)} ${paths.blocks}`);
  const classes = classesOf(tree, node);
  for (const name of classes) add('class', name, 1 / classes.length);

  const before = textBefore(tree, node);
  const first = nearestText(tree, node, 1);
  const own = first !== NONE && first < tree.end[node] ? nodeText(tree, first) : '';
  const opening = /^[^:：]{2,25}[:：](?!\S)/.exec(own)?.[0];
  if (opening && isLabel(opening)) add('label', `in ${opening}`);
  else if (own) add('starts', maskNumbers(own.split(' ', 1)[0]));
  if (before.length <= MAX_LABEL_LENGTH && isLabel(before)) add('label', before);
  else if (before) add('after', maskNumbers(before.slice(-MAX_LABEL_LENGTH)));
  const link =
    tag === 'a' ? /^(?:\w*:?\/\/[^/]*)?\/?([^/?#]*\/|[^?#]*\?\w*)/.exec(tree.attribute(node, 'href') ?? '') : null;
  if (link) add('link', maskNumbers(link[1]));
  return places;
}
