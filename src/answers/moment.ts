import { duration, durationMs } from '../config/building-blocks.js';
import { InputError } from '../engine/page/input-error.js';
import { parseValue } from '../engine/values/parse-value.js';

const IN_WORDS = /^(\d+(?:\.\d+)?) ?(?:(s)ec(?:ond)?|(m)in(?:ute)?|(h)(?:ou)?r|(d)ay|(w)(?:eek)?)s?(?: ago)?$/;
const WITH_TIME = /^(\d{4}-\d\d-\d\d)[t ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(z|utc|[+-]\d\d:?\d\d)?$/;

function timeOfDay(written: string): number {
  const day = parseValue({ type: 'date' }, written, {});
  return 'value' in day && !/\d:\d/.test(written) ? Date.parse(String(day.value)) : NaN;
}

function timeOf(written: string, now: number): number {
  if (duration.safeParse(written).success) return now - durationMs(written);
  const [amount, unit] = IN_WORDS.exec(written)?.slice(1).filter(Boolean) ?? [];
  if (unit) return now - (unit === 'w' ? 7 * durationMs(`${amount}d`) : durationMs(amount + unit));
  const [, day, time, zone = 'z'] = WITH_TIME.exec(written) ?? [];
  if (!day) return timeOfDay(written);
  return Number.isNaN(timeOfDay(day)) ? NaN : Date.parse(`${day}T${time}${/^[zu]/.test(zone) ? 'Z' : zone}`);
}

/** Reads `7d` as so long ago, and a date or a time as UTC unless it names its zone. `field` names it in an error. */
export function readMoment(text: string, field: string, now: number = Date.now()): number {
  const time = timeOf(text.trim().toLowerCase(), now);
  if (!Number.isNaN(time)) return Math.max(0, time);
  const forms = 'a duration such as 12h or 7d, a date such as 2026-03-01, or a time such as 2026-03-01T09:00+01:00';
  throw new InputError('bad-request', `${field}: "${text}" must be ${forms}.`, field);
}
