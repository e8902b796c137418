import { extname } from 'node:path';
import { parseAllDocuments, visit } from 'yaml';
import { InputError } from '../engine/page/input-error.js';
import type { Fields } from '../engine/values/fields.js';
import { examplesInCsv } from './examples-csv.js';
import { type Example, findName, toExample } from './examples-record.js';
import { readTextFile, refuseWorkbook } from './text-file.js';

export type { Example };

const STRUCTURED = /^\.(?:json|jsonl|ndjson|ya?ml)$/i;
const FENCE_OR_COMMENT = /^(?:```\w*|\/\/ .*)$/gm;
const OPENS_STRUCTURED = /^\s*(?:[[{]|---|- )/;

function withRecords(examples: Example[], source: string): Example[] {
  const kept = examples.filter(({ record }) => Object.keys(record).length > 0);
  if (kept.length > 0) return kept;
  throw new InputError('bad-examples', `${source} holds no records. Give at least one, as the page shows it.`);
}

/** The records of a document: a list, a list under `examples` or `records`, or a single record. */
function recordsIn(document: unknown): unknown[] {
  if (Array.isArray(document)) return document.filter((record) => record !== null);
  const entries = Object.entries(document ?? {});
  const isWrapped = entries.length === 1 && findName(entries[0][0], ['examples', 'records']);
  return isWrapped ? recordsIn(entries[0][1]) : entries.length > 0 ? [document] : [];
}

/** Examples given as plain data. With `fields`, names take the fields' spelling and values their shape. */
export function toExamples(data: unknown, fields?: Fields, source = 'examples'): Example[] {
  const examples = recordsIn(data).map((record, index) => toExample(record, fields, `${source}, record ${index + 1}`));
  return withRecords(examples, source);
}

/** YAML, JSON or JSON lines. A number keeps its spelling, since `9.90` and `007` must be found on a page. */
function parseStructured(text: string, source: string): unknown[] {
  const lines = text.replace(/\r\n?/g, '\n').split('\n');
  const isJsonLines = lines.every((line) => /^(?:\{.*\})?\s*$/.test(line));
  const yaml = lines.map((line) => (isJsonLines && line.trim() ? `- ${line}` : line)).join('\n');
  return parseAllDocuments(yaml).flatMap((document) => {
    const [error] = document.errors;
    if (error) {
      const cause = error.message.split('\n')[0].replace(/:$/, '');
      throw new InputError(
        'bad-examples',
        `${source}: ${cause}. Indent with plain spaces, and put a value that holds ":", "," or "#" in quotes.`,
      );
    }
    visit(document, {
      Scalar(_, scalar) {
        if (scalar.value !== null) scalar.value = typeof scalar.value === 'string' ? scalar.value : scalar.source;
      },
    });
    return isJsonLines ? (document.toJS() as unknown[]).flatMap(recordsIn) : recordsIn(document.toJS());
  });
}

/** Reads the records in a CSV, JSON, JSON lines or YAML file. */
export function readExamples(path: string, fields?: Fields): Example[] {
  refuseWorkbook(path, 'bad-examples');
  const text = readTextFile(path, 'file of records').replace(FENCE_OR_COMMENT, '');
  if (!text.trim()) return withRecords([], path);
  const isStructured = STRUCTURED.test(extname(path)) || (!/\.[ct]sv$/i.test(path) && OPENS_STRUCTURED.test(text));
  if (isStructured) return toExamples(parseStructured(text, path), fields, path);
  return withRecords(examplesInCsv(text, fields, path), path);
}
