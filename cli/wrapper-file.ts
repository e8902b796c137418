import { existsSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileError, readTextFile } from '../src/config/text-file.js';
import { InputError } from '../src/engine/page/input-error.js';
import { readWrapper } from '../src/engine/profile/read-wrapper.js';
import type { Wrapper } from '../src/engine/profile/wrapper.js';
import type { PageOptions } from './page-options.js';
import { readSettings } from './settings-file.js';

/** Reads a wrapper, with any settings on the command line in place of those that it was learned with. */
export async function loadWrapper(path: string, options: PageOptions = {}): Promise<Wrapper> {
  const text = readTextFile(path, 'wrapper');
  let wrapper: Wrapper;
  try {
    wrapper = readWrapper(JSON.parse(text));
  } catch (error) {
    if (error instanceof InputError) throw new InputError(error.code, `${path}: ${error.message}`);
    if (!(error instanceof SyntaxError)) throw error;
    throw new InputError('bad-wrapper', `${path} is not a wrapper. Give the JSON file that "rewrap learn" wrote.`);
  }
  const { fields, key, ...settings } = await readSettings(options, wrapper.fields);
  return { ...wrapper, settings: { ...wrapper.settings, ...settings } };
}

const resolveLinks = (path: string): string =>
  existsSync(path) && statSync(path).isFile() ? realpathSync(path) : resolve(path);

export const isAmong = (path: string, others: (string | undefined)[]): boolean =>
  others.some((other) => other !== undefined && resolveLinks(other) === resolveLinks(path));

/** Refuses an `--out` whose replacement would lose something: an input, a folder, a device or a pipe. */
export function refuseToOverwrite(out: string, inputs: (string | undefined)[]): void {
  if (existsSync(out) && !statSync(out).isFile()) {
    throw new InputError('bad-output', `--out ${out} is not a regular file. Give the name of a file to write.`);
  }
  if (isAmong(out, inputs)) throw new InputError('bad-output', `--out ${out} is also an input. Choose another name.`);
}

/** The file is replaced whole or not at all. A link to it stays a link. */
export function saveWrapper(path: string, wrapper: Wrapper): void {
  const target = resolveLinks(path);
  const draft = `${target}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, `${JSON.stringify(wrapper, null, 2)}\n`, { flush: true });
    renameSync(draft, target);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    throw fileError('write', path, error);
  }
}
