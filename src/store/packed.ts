import { promisify } from 'node:util';
import { constants, gunzip, gzip } from 'node:zlib';

/** JSON that holds pages is stored compressed. zlib works on its own threads. */
export function pack(value: unknown): Promise<Buffer> {
  return promisify(gzip)(JSON.stringify(value), { level: constants.Z_BEST_SPEED });
}

export async function unpack<Value>(packed: Buffer): Promise<Value> {
  return JSON.parse((await promisify(gunzip)(packed)).toString()) as Value;
}
