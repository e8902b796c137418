import { decodeHTML } from 'entities';
import { linkedData } from '../page/embedded-json.js';
import { tallyOf } from '../page/statistics.js';
import { isCutShort } from '../page/text-shape.js';
import { fold } from '../page/text.js';
import type { Tree } from '../page/tree.js';
import { nameWords } from '../profile/surroundings.js';
import type { Territory } from '../wrapper/scopes.js';
import { named, type FieldKnowledge } from './knowledge.js';

/** Where a page's JSON-LD has a value. */
export interface Statement {
  /** The words of its key, and for the `name` of a thing inside the main one, those of that thing's key. */
  words: string[];
  /** The list that it stands in. A lone value is a list of one. */
  list: unknown[];
}

const MAX_DEPTH = 12;
/** schema.org's keys for what a thing is called. */
const NAMING_KEYS = ['name', 'title', 'headline'];

function index(tree: Tree): Map<string, Statement[]> {
  const found = new Map<string, Statement[]>();
  const visit = (value: unknown, statement: Statement, depth: number): void => {
    if (value === null || depth > MAX_DEPTH) return;
    if (typeof value !== 'object') {
      const text = fold(decodeHTML(String(value)));
      if (!found.get(text)?.push(statement)) found.set(text, [statement]);
    } else if (Array.isArray(value)) for (const item of value) visit(item, { ...statement, list: value }, depth + 1);
    else
      for (const [key, member] of Object.entries(value)) {
        const isNameOfPart = key === 'name' && statement.words.length > 0;
        const words = key[0] === '@' ? [] : nameWords(key);
        visit(member, isNameOfPart ? statement : { words, list: [member] }, depth + 1);
      }
  };
  visit(linkedData(tree), { words: [], list: [] }, 0);
  return found;
}

/** Each place at which a page's JSON-LD has a text, whatever the page is about. */
export const statementsOf = (tree: Tree, text: string): Statement[] => tree.memo(index).get(fold(text)) ?? [];

/** The list in a page's JSON-LD that holds most of some texts. */
export function statedList(tree: Tree, texts: string[]): unknown[] | undefined {
  const lists = texts.flatMap((text) => [...new Set(statementsOf(tree, text).map(({ list }) => list))]);
  return [...tallyOf(lists)].find(([list, count]) => list.length > 1 && count > texts.length / 2)?.[0];
}

/** Whether a page's JSON-LD has a text under the field's own name. A lead may have any name that things go by. */
export const isStatedAs = (known: FieldKnowledge, isLead: boolean, tree: Tree, text: string): boolean =>
  statementsOf(tree, text).some(
    ({ words }) => named(known, words) > 0 || (isLead && NAMING_KEYS.includes(words.join())),
  );

/* A record of a list often says its name a second time, in its picture's `alt` or its link's `title`. */

function echoesIn({ tree, element }: Territory): string[] {
  const echoes: string[] = [];
  for (let node = element.from; node && node < element.to; node++)
    for (const name of ['title', 'alt']) echoes.push(tree.attribute(node, name) ?? '');
  return echoes.filter(Boolean);
}

export const isEchoed = (record: Territory, text: string): boolean =>
  echoesIn(record).some((echo) => fold(echo) === fold(text));

/** The whole of a text that a record shows cut short. */
export function fullerText(record: Territory, text: string): string | undefined {
  const start = fold(text).slice(0, -3);
  return isCutShort(text)
    ? echoesIn(record).find((echo) => !isCutShort(echo) && fold(echo).startsWith(start))
    : undefined;
}
