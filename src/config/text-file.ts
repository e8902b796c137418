import { readFileSync } from 'node:fs';
import { decodeBuffer } from 'encoding-sniffer';
import { InputError } from '../engine/page/input-error.js';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EISDIR: 'it is a folder',
  ENOTDIR: 'part of its path is not a folder',
  EACCES: 'permission is denied',
};

/** A failed read or write of a path that a person gave. */
export function fileError(action: string, path: string, error: unknown): InputError {
  const { code = '', message } = error as NodeJS.ErrnoException;
  return new InputError('bad-file', `Cannot ${action} ${path}: ${CAUSES[code] ?? message}.`);
}

export function refuseWorkbook(path: string, code: string): void {
  if (!/\.(?:xlsx?|ods|numbers)$/i.test(path)) return;
  throw new InputError(code, `${path} is a workbook. Save its sheet as "CSV UTF-8" and give that file.`);
}

/** Reads a file in UTF-8, or in UTF-16 with a byte-order mark. `what` names it in errors. */
export function readTextFile(path: string, what: string): string {
  let text: string;
  try {
    text = decodeBuffer(readFileSync(path), { defaultEncoding: 'utf-8', maxBytes: 3 });
  } catch (error) {
    throw fileError(`read the ${what}`, path, error);
  }
  const unreadable = text.search(/[\0\ufffd]/);
  if (unreadable < 0) return text;
  const line = text.slice(0, unreadable).split('\n').length;
  throw new InputError(
    'bad-encoding',
    `${path}, line ${line}: this is not UTF-8 text. Save the file as UTF-8 (in a spreadsheet, as "CSV UTF-8").`,
  );
}
