export type Status = 'healthy' | 'drifting' | 'broken' | 'unavailable' | 'empty';

export interface Reason {
  /** Stable, for programs. */
  code: string;
  field?: string;
  message: string;
  expected?: number | string;
  found?: number | string;
  samples?: string[];
}

export interface Verdict {
  status: Status;
  reasons: Reason[];
  /** On a `broken` verdict: only these fields broke and none is required, so the others can still be published. */
  stale?: string[];
}

const percent = (part: number | string): string => `${Math.round(Number(part) * 100)}%`;

const rounded = (figure: number | string): number | string =>
  typeof figure === 'number' ? Math.round(figure * 100) / 100 : figure;

type Wording = (field: string, expected: number | string, found: number | string) => string;

const WORDINGS = {
  'field-missing': (field, expected, found) =>
    `${field} is filled in ${percent(found)} of the records; ${percent(expected)} is usual.`,
  'required-missing': (field, _, found) =>
    `${field} is required, and is filled in only ${percent(found)} of the records.`,
  'invalid-values': (field, expected, found) =>
    `${percent(found)} of the values of ${field} cannot be read; ${percent(expected)} is usual.`,
  'fields-swapped': (field, _, found) => `The values of ${field} look like those of ${found}.`,
  'field-constant': (field, expected, found) =>
    `${field} has turned constant: ${percent(found)} of its values are distinct; ${percent(expected)} is usual.`,
  'values-cut-short': (field, expected, found) =>
    `${percent(found)} of the values of ${field} are cut short; ${percent(expected)} is usual.`,
  'currency-changed': (field, expected, found) => `${field} is in ${found}; it used to be in ${expected}.`,
  'values-rescaled': (field, expected, found) =>
    `${field} has changed in scale: it is about ${rounded(found)}; about ${rounded(expected)} is usual.`,
  'cents-lost': (field, expected) => `No value of ${field} has cents; ${percent(expected)} used to.`,
  'lower-price-shown': (field, _, found) =>
    `${percent(found)} of the records show a lower price than their ${field}, which may be the list price.`,
  'values-in-doubt': (field, _, found) => `Values of ${field} that have no witness and are held back: ${found}.`,
  'asides-left-out': (_, __, found) => `Adverts and showcased products that were left out of the list: ${found}.`,
  'known-values-changed': (field, _, found) =>
    `${field} differs in ${percent(found)} of the records that were harvested before.`,
  'values-unusual': (field, expected, found) =>
    `The values of ${field} look unusual: about ${found}, against ${expected} before.`,
  'rules-disagree': (field, expected, found) =>
    `The rules for ${field} disagree on ${percent(found)} of its values; ${percent(expected)} is usual.`,
  'template-changed': (_, __, found) => `The markup of the records has changed: ${percent(found)} of it is as before.`,
  'markup-varies': (_, __, found) => `The markup of the records varies: ${percent(found)} of it is as before.`,
  'records-left-over': (_, expected, found) =>
    `The pages seem to hold about ${expected} records, and ${found} were extracted.`,
  'records-differ': (_, expected, found) =>
    `Rules derived afresh from these pages find ${expected} records; the present rules find ${found}.`,
  'values-differ': (field, expected, found) =>
    `Rules derived afresh read ${field} as "${expected}" where the present rules read "${found}".`,
  unconfirmed: () => 'No rules could be derived afresh from these pages to confirm the present ones.',
} satisfies Record<string, Wording>;

export type ReasonCode = keyof typeof WORDINGS;

export function reasonFor(
  code: ReasonCode,
  field: string | undefined,
  expected: number | string,
  found: number | string,
): Reason {
  const message = (WORDINGS[code] as Wording)(field ?? '', expected, found);
  return { code, ...(field && { field }), message, expected: rounded(expected), found: rounded(found) };
}

export function withSamples(reason: Reason, samples: string[]): Reason {
  if (!samples.length) return reason;
  const quoted = samples.map((text) => `"${text.length > 60 ? `${text.slice(0, 60)}…` : text}"`).join(', ');
  return { ...reason, samples, message: `${reason.message} Found: ${quoted}.` };
}
