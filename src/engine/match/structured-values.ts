import { linkedData } from '../page/embedded-json.js';
import { fold } from '../page/text.js';
import type { Tree } from '../page/tree.js';
import { decodeHTML } from 'entities';

const MAX_DEPTH = 12;

function index(tree: Tree): Map<string, unknown[][]> {
  const found = new Map<string, unknown[][]>();
  const visit = (value: unknown, list: unknown[], depth: number): void => {
    if (value === null || depth > MAX_DEPTH) return;
    if (typeof value === 'object') {
      for (const member of Object.values(value)) visit(member, Array.isArray(value) ? value : [member], depth + 1);
      return;
    }
    const text = fold(decodeHTML(String(value)));
    if (!found.get(text)?.push(list)) found.set(text, [list]);
  };
  visit(linkedData(tree), [], 0);
  return found;
}

/** Every value of a page's JSON-LD, whatever its topic, folded, with the lists that it stands in. A lone value is a list of one. */
export const structuredValues = (tree: Tree): Map<string, unknown[][]> => tree.memo(index);
