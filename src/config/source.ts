import { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit, type Document } from 'yaml';
import { InputError } from '../engine/page/input-error.js';
import type { Path } from './consistency.js';
import { readTextFile } from './text-file.js';

/** A number or boolean with its spelling: where text is wanted, `9.90` must not become `9.9`. */
export class Spelled {
  constructor(
    readonly value: unknown,
    readonly spelling: string,
  ) {}
}

export interface Place {
  /** `FILE:LINE`. */
  where: string;
  /** How many steps of the path the source has. */
  depth: number;
  /** The value there as it was typed, with no variable filled in. */
  written?: string;
}

/** One configuration file, or an object that stands for one. */
export interface Source {
  name: string;
  data: unknown;
  place(path: Path): Place;
}

// Inside `{ ... }` YAML would read the braces of `${NAME}` as its own, so they are parsed as private-use characters.
const hideBraces = (text: string): string => text.replace(/\$\{([A-Za-z_]\w*(?::-[^{}\n]*)?)\}/g, '$\uE000$1\uE001');
const showBraces = (text: string): string => text.replace(/\$\uE000(.*?)\uE001/g, '${$1}');

const SYNTAX_HINTS: [RegExp, string][] = [
  [/alias/i, 'Put a value that starts with * in quotes, such as "*/5 * * * *".'],
  [/nested mappings|flow|comma/i, 'Put a value that holds ": ", a comma, a bracket or a brace in quotes.'],
];

export function readSource(name: string): Source {
  const lines = new LineCounter();
  // Pretty errors quote the line, which may hold a password.
  const document = parseDocument(hideBraces(readTextFile(name, 'configuration')), {
    lineCounter: lines,
    merge: true,
    prettyErrors: false,
  });
  const at = (offset: number): string => `${name}:${lines.linePos(offset).line}`;
  function refuse(offset: number, message: string): never {
    const hint = SYNTAX_HINTS.find(([pattern]) => pattern.test(message))?.[1] ?? '';
    throw new InputError('bad-config', `${at(offset)}: ${message.replace(/: .*/s, '')}. ${hint}`.trim());
  }

  const [error] = document.errors;
  if (error) refuse(error.pos[0], error.message);
  visit(document, {
    Alias(_, alias) {
      if (!alias.resolve(document)) refuse(alias.range![0], 'Unknown alias');
    },
    Pair(_, { key, value }) {
      // In `{ price: $1,006.37 }` the comma ends the value, and YAML takes the rest for a key.
      if (value === null && isScalar(key)) refuse(key.range![0], 'A comma splits a value, or a key lacks its colon');
    },
    Scalar(role, scalar) {
      if (typeof scalar.value === 'string') scalar.value = showBraces(scalar.value);
      else if (role === 'key' && typeof scalar.value !== 'symbol') scalar.value = scalar.source;
      else if (role !== 'key' && scalar.value !== null) scalar.value = new Spelled(scalar.value, scalar.source!);
    },
  });
  return {
    name,
    // A thousand sites may share one anchor, and the file is its operator's own.
    data: document.toJS({ maxAliasCount: -1 }) ?? {},
    place(path) {
      const { offset, ...found } = follow(document, path);
      return { where: at(offset), ...found };
    },
  };
}

export function objectSource(data: unknown, name: string): Source {
  return { name, data, place: (path) => ({ where: name, depth: path.length }) };
}

function follow(document: Document, path: Path): Omit<Place, 'where'> & { offset: number } {
  let node: unknown = document.contents;
  let offset = 0;
  let depth = 0;
  for (const step of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined;
    const marker = pair?.key ?? (isSeq(node) && typeof step === 'number' ? node.items[step] : undefined);
    if (!isNode(marker)) break;
    [node, offset] = [pair ? pair.value : marker, marker.range![0]];
    depth++;
  }
  const written = depth === path.length && isScalar(node) ? showBraces(node.source ?? '') : undefined;
  return { offset, depth, written };
}
