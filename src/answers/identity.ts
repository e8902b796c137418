import type { StoredRecord } from '../changes/change.js';
import { fold } from '../engine/page/text.js';
import { contradict, figuresOf, type Figures } from './figures.js';
import { textIn, type Roles } from './roles.js';

/** What tells which product an offer is for. What a record lacks is empty. */
export interface Identity {
  site: string;
  /** Where the record is stored, and its own key. */
  group: string;
  key: string;
  title: string;
  brand: string;
  /** Without leading zeros, so that its 8, 12, 13 and 14 digit forms are one. */
  gtin: string;
  /** The brand and the manufacturer's number together. */
  part: string;
  figures: Figures;
}

export const IDENTIFIERS = ['gtin', 'part'] as const;
export type Identifier = (typeof IDENTIFIERS)[number];

/** A site that gives one identifier to more records than this uses it as a placeholder. */
const MAX_SHARING = 50;

const weighted = (digits: string, weightAt: (fromEnd: number) => number): number =>
  [...digits].reverse().reduce((sum, digit, at) => sum + (digit === 'X' ? 10 : Number(digit)) * weightAt(at), 0);
const checksum = (digits: string): number => weighted(digits, (at) => (at % 2 ? 3 : 1)) % 10;

/** Spreadsheets drop leading zeros, so the lengths between the standard ones count too. An old ISBN has a GTIN of its own. */
export function gtinOf(text: string): string {
  const ungrouped = /^\d{1,3}(?:[.,]\d{3}){2,}$/.test(text) ? text.replace(/\D/g, '') : text;
  const digits = ungrouped.toUpperCase().replace(/^\p{L}[\p{L}\s]*(?:-?1[034](?=[:\s]))?:?|[\s-]|[.,]0+$/gu, '');
  if (/^(\d)\1+$/.test(digits)) return '';
  if (/^\d{9}[\dX]$/.test(digits) && weighted(digits, (at) => at + 1) % 11 === 0) {
    const stem = `978${digits.slice(0, 9)}`;
    return stem + ((10 - checksum(`${stem}0`)) % 10);
  }
  return /^\d{8,14}$/.test(digits) && checksum(digits) === 0 ? digits.replace(/^0+/, '') : '';
}

/** Spaces and dashes are a matter of taste. A plus or a decimal point makes another model. */
const plain = (text: string): string =>
  fold(text.replace(/[™®]/g, '')).replace(/(?<!\d)\.|\.(?!\d)|[^\p{L}\p{N}+.]/gu, '');

export function identityOf(site: string, group: string, { key, data }: StoredRecord, roles: Roles): Identity {
  const title = textIn(data, roles.title);
  const [brand, mpn] = [plain(textIn(data, roles.brand)).replaceAll('+', ''), plain(textIn(data, roles.mpn))];
  // "N/A", "Does not apply" and "0" stand where a shop has no number, in any language.
  const part = brand && /[1-9]/.test(mpn) ? `${brand} ${mpn}` : '';
  return { site, group, key, title, brand, gtin: gtinOf(textIn(data, roles.gtin)), part, figures: figuresOf(title) };
}

/** The offers that share each value of an identifier. */
export function sharing<Offer extends Identity>(offers: Offer[], identifier: Identifier): Iterable<Offer[]> {
  const byValue = new Map<string, Offer[]>();
  for (const offer of offers) {
    const value = offer[identifier];
    if (value && !byValue.get(value)?.push(offer)) byValue.set(value, [offer]);
  }
  return byValue.values();
}

/**
 * Clears the identifiers that do not tell one site's own products apart, as when a red and a blue kettle bear the
 * number of their range. Either could be the kettle of another shop.
 */
export function clearAmbiguous(ofOneSite: Identity[]): void {
  const couldBeConfused = (one: Identity, other: Identity): boolean =>
    one !== other && fold(one.title) !== fold(other.title) && !contradict([one.figures, other.figures]);
  for (const identifier of IDENTIFIERS) {
    for (const offers of sharing(ofOneSite, identifier)) {
      const isPlaceholder = offers.length > MAX_SHARING;
      const ambiguous = offers.filter((one) => isPlaceholder || offers.some((other) => couldBeConfused(one, other)));
      for (const offer of ambiguous) offer[identifier] = '';
    }
  }
}
