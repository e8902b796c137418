import { type DateSpan, findDateSpans, isOnCalendar, twoDigits } from './date-spans.js';
import type { ValueFormat } from './locale.js';
import { withPlainDigits } from './numeral.js';
import type { Parsed } from './fields.js';

function dayFirstIn({ separator, year, month, day }: DateSpan): boolean | undefined {
  if (!separator) return undefined;
  const asWritten = isOnCalendar(year, month, day);
  return asWritten === isOnCalendar(year, day, month) ? undefined : !asWritten;
}

/** The order of day and month that a text proves, as `25/12/2026` does. */
export function provenDayFirst(text: string): boolean | undefined {
  const [span] = findDateSpans(text);
  return span && dayFirstIn(span);
}

function toIso(span: DateSpan, format: ValueFormat): string | undefined {
  let { month, day } = span;
  if (span.separator && month !== day) {
    // No country writes the month first with points.
    const dayFirst = dayFirstIn(span) ?? format.dayFirst ?? (span.separator === '.' ? true : undefined);
    if (dayFirst === undefined) return undefined;
    if (dayFirst) [month, day] = [day, month];
  }
  return `${span.year}${month ? `-${twoDigits(month)}` : ''}${day ? `-${twoDigits(day)}` : ''}${span.time ?? ''}`;
}

/** Reads the one date in a text as ISO 8601, as precise as the text. With no clock, "yesterday" is not a date. */
export function readDate(text: string, format: ValueFormat): Parsed<string> {
  const plain = withPlainDigits(text);
  const spans = findDateSpans(plain, format.language);
  const marked = spans.filter((span) => span.marked);
  const [span, ...others] = marked.length ? marked : spans;
  // Digits beside a month or a year are a day that was not understood, as in "31 February 2026".
  if (!span || (!span.day && /\d/.test(plain.slice(0, span.start) + plain.slice(span.end)))) {
    return { problem: 'is not a date' };
  }
  const value = toIso(span, format);
  if (!value) return { problem: "may have the day or the month first; set the site's locale", ambiguous: true };
  return others.some((other) => toIso(other, format) !== value) ? { problem: 'holds more than one date' } : { value };
}
