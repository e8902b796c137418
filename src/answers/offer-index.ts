import { digestOfText } from '../changes/digest.js';
import type { Identity } from './identity.js';

/**
 * One site's identities by title, in a form that needs no parsing: a comparison sorts hundreds of thousands of offers
 * into groups by their `hashes`, and then parses the `rows` of only those that it shows.
 */
export interface OfferIndex {
  site: string;
  /** For each offer, the numbers of `COLUMNS`. An identifier that it lacks is 0. */
  hashes: Buffer;
  /** For each offer, a list in JSON. */
  rows: Buffer;
}

const COLUMNS = { key: 0, gtin: 1, part: 2, rowEnd: 3 };
const WIDTH = 4 * Float64Array.BYTES_PER_ELEMENT;

export const hashOf = (text: string): number => (text ? parseInt(digestOfText(text).slice(0, 13), 16) : 0);
export const sizeOf = ({ hashes }: OfferIndex): number => hashes.length / WIDTH;
export const orderOf = ({ title, key }: Identity): string => `${title.toLowerCase()}\0${key}`;

export function numberAt({ hashes }: OfferIndex, at: number, column: keyof typeof COLUMNS): number {
  return hashes.readDoubleLE(at * WIDTH + COLUMNS[column] * Float64Array.BYTES_PER_ELEMENT);
}

export function indexOffers(site: string, identities: Identity[]): OfferIndex {
  const hashes = Buffer.alloc(identities.length * WIDTH);
  let [written, rowEnd] = [0, 0];
  const rows = identities
    .map((identity) => ({ identity, order: orderOf(identity) }))
    .sort((a, b) => (a.order < b.order ? -1 : 1))
    .map(({ identity: { group, key, title, brand, gtin, part, figures } }) => {
      const row = JSON.stringify([group, key === group ? '' : key, title, brand, gtin, part, figures]);
      rowEnd += Buffer.byteLength(row);
      for (const number of [hashOf(key), Number(gtin), hashOf(part), rowEnd])
        written = hashes.writeDoubleLE(number, written);
      return row;
    });
  return { site, hashes, rows: Buffer.from(rows.join('')) };
}

export function identityAt(index: OfferIndex, at: number): Identity {
  const row = index.rows.toString(
    'utf8',
    at === 0 ? 0 : numberAt(index, at - 1, 'rowEnd'),
    numberAt(index, at, 'rowEnd'),
  );
  const [group, key, title, brand, gtin, part, figures] = JSON.parse(row) as string[];
  return { site: index.site, group, key: key || group, title, brand, gtin, part, figures };
}
