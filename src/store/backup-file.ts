import { isUtf8 } from 'node:buffer';
import { createReadStream, createWriteStream, renameSync, rmSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { fileError } from '../config/text-file.js';
import { InputError } from '../engine/page/input-error.js';
import { STORE_FORMAT } from './format.js';

/** Text, or bytes that are not UTF-8. */
export type Item = string | { base64: string };

/**
 * One line of a backup, which is gzipped JSON lines. It holds plain values, not Redis's own dump format, so it can be
 * restored to any version of Redis or Valkey, clustered or not.
 */
export type Line =
  | { type: 'rewrap-backup'; format: number; at: string }
  /** Replaces any earlier line for this key. `none` says that the key is gone. */
  | { type: 'key'; key: string; holds: 'string' | 'hash' | 'list' | 'set' | 'zset' | 'none'; ttlMs?: number }
  /** The contents of the key before it. */
  | { type: 'items'; items: Item[] }
  | { type: 'entries'; stream: string; entries: [id: string, fields: string[]][] }
  | { type: 'group'; stream: string; name: string; after: string }
  | { type: 'end' };

export const toItem = (bytes: Buffer): Item =>
  isUtf8(bytes) ? bytes.toString() : { base64: bytes.toString('base64') };
export const fromItem = (item: Item): string | Buffer =>
  typeof item === 'string' ? item : Buffer.from(item.base64, 'base64');

/** The file gets its name only when it is whole. Only its owner may read it: it holds the sites' credentials. */
export async function writeBackupFile(file: string, lines: AsyncIterable<Line>): Promise<void> {
  const draft = `${file}.${process.pid}.partial`;
  async function* text(): AsyncGenerator<string> {
    const json = (line: Line): string => `${JSON.stringify(line)}\n`;
    yield json({ type: 'rewrap-backup', format: STORE_FORMAT, at: new Date().toISOString() });
    for await (const line of lines) yield json(line);
    yield json({ type: 'end' });
  }
  try {
    await pipeline(text, createGzip(), createWriteStream(draft, { mode: 0o600, flush: true }));
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw (error as NodeJS.ErrnoException).syscall ? fileError('write', file, error) : error;
  }
}

/** Throws an InputError for a file that is no backup, is of a newer format, or is damaged or cut short. */
export async function* readBackupFile(file: string): AsyncGenerator<Line> {
  const refusal = (reason: string): InputError => new InputError('bad-backup', `${file} ${reason}`);
  const damaged = refusal('is damaged, or is not a file that `rewrap backup` wrote.');
  const input = createGunzip();
  createReadStream(file)
    .on('error', (error) => input.destroy(error))
    .pipe(input);
  let last: Line | undefined;
  try {
    for await (const json of createInterface({ input })) {
      const line = JSON.parse(json) as Line;
      if (!last && line.type !== 'rewrap-backup') throw damaged;
      if (line.type === 'rewrap-backup' && line.format > STORE_FORMAT) {
        throw refusal(
          `is a backup of format ${line.format}, and this release reads format ${STORE_FORMAT}. Upgrade Rewrap.`,
        );
      }
      yield (last = line);
    }
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw (error as NodeJS.ErrnoException).syscall ? fileError('read', file, error) : damaged;
  }
  if (last?.type !== 'end') throw damaged;
}
