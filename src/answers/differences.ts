import { changedFields, type Change } from '../changes/change.js';
import type { RecordData } from '../engine/values/fields.js';
import { termsOf } from './offer.js';
import { percentChange, type Roles } from './roles.js';

/** One field of a change, before and after. */
export interface Difference {
  field: string;
  before?: RecordData[string];
  after?: RecordData[string];
  /** Of a price or number, to a tenth. Negative for a drop. */
  percent?: number;
}

/** A change as a person wants to read it. */
export interface Told {
  title: string;
  /** The record's own address, or else that of the page that listed it. */
  link: string;
  differences: Difference[];
}

export function differenceIn(field: string, { before, data }: Pick<Change, 'before' | 'data'>): Difference {
  const percent = percentChange(before?.[field], data?.[field]);
  return {
    field,
    before: before?.[field],
    after: data?.[field],
    ...(percent !== undefined && { percent: Math.round(percent * 10) / 10 }),
  };
}

/** Tells the fields that changed, or only `field`. A record that came or went is told by its price. */
export function tellChange(change: Change, roles: Roles, field?: string): Told {
  const { before, data, key } = change;
  const { title, url } = termsOf({ data: (data ?? before)!, url: change.url }, roles);
  const fields = field ? [field] : before && data ? changedFields(before, data) : roles.price ? [roles.price] : [];
  return { title: title || key, link: url, differences: fields.map((name) => differenceIn(name, change)) };
}
