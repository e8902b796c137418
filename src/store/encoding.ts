import { promisify } from 'node:util';
import { constants, gunzip, gzip } from 'node:zlib';

/** Redis sends a hash, a stream entry or a set of facts as one list, in which each name is followed by its value. */
export function pairsOf<Value>(flat: Value[]): [name: string, value: Value][] {
  const pairs: [string, Value][] = [];
  for (let at = 0; at < flat.length; at += 2) pairs.push([flat[at] as string, flat[at + 1]]);
  return pairs;
}

export const fieldsOf = <Value>(flat: Value[]): Record<string, Value> => Object.fromEntries(pairsOf(flat));

/** JSON that holds pages is stored compressed. zlib works on its own threads. */
export function pack(value: unknown): Promise<Buffer> {
  return promisify(gzip)(JSON.stringify(value), { level: constants.Z_BEST_SPEED });
}

export async function unpack<Value>(packed: Buffer): Promise<Value> {
  return JSON.parse((await promisify(gunzip)(packed)).toString()) as Value;
}
