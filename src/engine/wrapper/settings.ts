import type { PageLimits } from '../page/page.js';

/** A hand-written replacement for a field's learned rule. */
export interface Override {
  /** A cheerio selector, applied inside the record. */
  css?: string;
  /** Reads this attribute in place of the text. */
  attr?: string;
  /** Keeps the first group of this regular expression, or else its whole match. */
  pattern?: string;
}

/** What a person states about a site, as against what is learned from its pages. */
export interface Settings {
  /** BCP 47. Settles decimal marks and the order of day and month. */
  locale?: string;
  /** ISO 4217, for prices that show no currency or an ambiguous sign. */
  currency?: string;
  /** The topic's own semantic classes, such as `{ BRAND: ['Acme', 'Globex'] }`. */
  classes?: Record<string, string[]>;
  overrides?: Record<string, Override>;
  /** For each `choice` field, the site's words and the value that each stands for: `{ stock: { 'Sold out': 'out' } }`. */
  choices?: Record<string, Record<string, string>>;
  /** Fields whose values come and go. The check does not judge them. */
  ignore?: string[];
  limits?: Partial<PageLimits>;
}
