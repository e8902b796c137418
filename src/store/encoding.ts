import { promisify } from 'node:util';
import { constants, gunzip, gunzipSync, gzip, gzipSync } from 'node:zlib';

/** Redis sends a hash, a stream entry or a set of facts as one list, in which each name is followed by its value. */
export function pairsOf<Value>(flat: Value[]): [name: string, value: Value][] {
  const pairs: [string, Value][] = [];
  for (let at = 0; at < flat.length; at += 2) pairs.push([flat[at] as string, flat[at + 1]]);
  return pairs;
}

export const fieldsOf = <Value>(flat: Value[]): Record<string, Value> => Object.fromEntries(pairsOf(flat));

/** Below this, handing the work to zlib's own threads costs more than doing it. */
const SMALL_BYTES = 64 * 1024;
const FAST = { level: constants.Z_BEST_SPEED };

/** JSON that holds pages is stored compressed. */
export async function pack(value: unknown): Promise<Buffer> {
  const json = JSON.stringify(value);
  return json.length < SMALL_BYTES ? gzipSync(json, FAST) : promisify(gzip)(json, FAST);
}

export async function unpack<Value>(packed: Buffer): Promise<Value> {
  const json = packed.length < SMALL_BYTES ? gunzipSync(packed) : await promisify(gunzip)(packed);
  return JSON.parse(json.toString()) as Value;
}
