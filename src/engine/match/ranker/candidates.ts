import { readChoice } from '../../values/choice.js';
import type { ValueField } from '../../values/fields.js';
import { parseValue } from '../../values/parse-value.js';
import { groupBy, share, spread } from '../../page/statistics.js';
import { resolveUrl } from '../../page/text.js';
import { findTyped } from '../../values/find.js';
import { isScannable, typedTexts } from '../../wrapper/cut.js';
import { continuesItem, isItem, withoutRoles } from '../../wrapper/list-items.js';
import { compileSource } from '../../wrapper/reading.js';
import type { Scope } from '../../wrapper/scopes.js';
import { isAddress, isAttribute, type Cell } from '../../columns/cells.js';
import { fragmentsOf, withoutSharedEdges } from '../../columns/fragments.js';
import type { FieldKnowledge } from '../knowledge.js';

export interface Entry {
  cell: Cell;
  text: string;
}

/** A candidate for one field: its values in every record. */
export interface Candidate {
  scope: Scope;
  entries: Entry[][];
  /** How the values come out of their cells. */
  cut: 'whole' | 'trimmed' | 'fragment' | 'typed' | 'split';
}

type Variant = Pick<Candidate, 'entries' | 'cut'>;

/** With commas, and without them, for lists of "Surname, Name". */
const SEPARATORS = [/,? and |,? & |[,，、;；]/, / and | & |[/／;；|]/];
const LOOSE_EDGES = /^(?:[\s,;|/]|and )+|(?:[\s,;|/]| and| &)+$/g;
const REMARKS = /\s*[(（[][^()（）[\]]*[)）\]]|,? et al\.?/g;
const MAX_FRAGMENTED_LENGTH = 300;

const filledCount = (entries: Entry[][]): number => entries.filter((ofRecord) => ofRecord.length).length;
const rewritten = (entries: Entry[][], rewrite: (entry: Entry) => string[]): Entry[][] =>
  entries.map((ofRecord) =>
    ofRecord.flatMap((entry) =>
      rewrite(entry)
        .filter(Boolean)
        .map((text) => ({ cell: entry.cell, text })),
    ),
  );

function fitsField(field: ValueField, text: string): boolean {
  const parsed = field.type === 'choice' ? readChoice(text, field.values) : parseValue(field, text, {});
  return 'value' in parsed || Boolean(parsed.ambiguous);
}

const showsCurrency = (price: string): boolean => Boolean(findTyped('price', price)[0]?.marked);

const namesDay = (date: string): boolean => /\d\D+\d|\d{6}/.test(date);

/** Where the known dates name their day, a month or a year is something else, such as the heading of a section. */
function datesIn(text: string, { values }: FieldKnowledge): string[] {
  const dates = /\d/.test(text) ? typedTexts('date', text) : [];
  return dates.every(namesDay) || share(spread(values, 8), namesDay) < 0.8 ? dates : dates.filter(namesDay);
}

function typedVariants(entries: Entry[][], knowledge: FieldKnowledge): Variant[] {
  const { field } = knowledge;
  const { type } = field;
  if (!isScannable(type) || !entries.some(([entry]) => entry && /\d/.test(entry.text))) return [];
  const read = compileSource({ source: 'text' }, field);
  const valuesIn = ({ cell, text }: Entry): string[] =>
    type === 'date'
      ? datesIn(text, knowledge)
      : typedTexts(type, type === 'price' && cell.source === 'text' ? read(cell.tree, cell.node) : text);
  const found = new Map(
    entries.flat().map((entry) => [entry, entry.text.length > MAX_FRAGMENTED_LENGTH ? [] : valuesIn(entry)]),
  );
  // Where prices show their currency, a bare number in the place of a missing one is a count or a rating.
  const filled = [...found.values()].filter((texts) => texts.length);
  if (type === 'price' && share(filled, (texts) => texts.some(showsCurrency)) >= 0.5)
    for (const [entry, texts] of found) found.set(entry, texts.filter(showsCurrency));
  const most = Math.max(...[...found.values()].map((texts) => texts.length));
  const picks = field.many ? [undefined] : most > 2 ? [0, 1, -1] : most > 1 ? [0, -1] : [0];
  const variants = picks.map((nth): Variant => {
    const picked = rewritten(entries, (entry) =>
      nth === undefined ? (found.get(entry) ?? []) : [found.get(entry)?.at(nth) ?? ''],
    );
    return {
      entries: picked,
      cut: share(picked.flat(), ({ cell, text }) => cell.text.length <= text.length + 1) > 0.7 ? 'whole' : 'typed',
    };
  });
  // A date is shown with its weekday.
  const isWhole =
    type === 'date' &&
    share(
      spread(entries.flat(), 8),
      ({ text }) =>
        text.length < 40 && !text.includes(':') && fitsField(field, text) && /^\p{L}+,? \S+ \S+ \d{4}$/u.test(text),
    ) > 0.7;
  return isWhole ? [{ entries, cut: 'whole' }] : variants;
}

function trimmed(entries: Entry[][]): Entry[][] | undefined {
  const all = entries.flat();
  const texts = withoutSharedEdges(all.map(({ text }) => text));
  if (texts.every((text, index) => text === all[index].text)) return undefined;
  let next = 0;
  return rewritten(entries, () => [texts[next++]]);
}

function fragmentVariants(entries: Entry[][], { targetPattern }: FieldKnowledge): Variant[] {
  const [needsDigit, needsWord] = [/NUMBER|CODE/, /WORD/].map((kind) => targetPattern.some((name) => kind.test(name)));
  const isSeed = (segment: string): boolean => (needsDigit ? /\d/ : needsWord ? /\p{L}/u : /\S/).test(segment);
  const pieces = entries.flatMap(([entry], record) =>
    entry && entry.text.length <= MAX_FRAGMENTED_LENGTH
      ? fragmentsOf(entry.text, isSeed).map(([place, text]) => ({ place, record, entry: { ...entry, text } }))
      : [],
  );
  return [...groupBy(pieces, ({ place }) => place).values()]
    .filter((same) => same.length >= 0.75 * filledCount(entries))
    .map((same) => {
      const byRecord = new Map(same.map(({ record, entry }) => [record, entry]));
      const opensText = same[0].place.endsWith(' 0');
      return {
        cut: 'fragment',
        entries: entries.map((whole, record) =>
          byRecord.has(record) ? [byRecord.get(record) as Entry] : opensText ? whole : [],
        ),
      };
    });
}

export const mayBeSeveral = (text: string): boolean => / and | & |\D[/;|，、~]|,.*,|\S \S+, \S+ \S/.test(text);

const tidied = (item: string): string => withoutRoles(item.replace(LOOSE_EDGES, ''), []);

function itemsOf(text: string, separator: RegExp): string[] {
  const items: string[] = [];
  for (const part of text.replace(REMARKS, '').split(separator)) {
    const item = tidied(part);
    if (items.length && continuesItem(item)) items.push(`${items.pop()}, ${item}`);
    else if (isItem(item)) items.push(item);
  }
  return items;
}

function textVariants(entries: Entry[][], knowledge: FieldKnowledge): Variant[] {
  const whole: Variant = { entries, cut: 'whole' };
  if (new Set(entries.flat().map(({ text }) => text)).size === 1 && !entries.flat()[0].text.includes(':'))
    return [whole];
  const withTrimmed = (variant: Variant): Variant[] => {
    const shorter = trimmed(variant.entries);
    return shorter
      ? [variant, { entries: shorter, cut: variant.cut === 'whole' ? 'trimmed' : variant.cut }]
      : [variant];
  };
  const lone = entries.every((ofRecord) => ofRecord.length <= 1) && !isAttribute(entries.flat()[0].cell);
  const variants = [whole, ...(lone ? fragmentVariants(entries, knowledge) : [])].flatMap(withTrimmed);
  if (!knowledge.field.many) return variants;
  const split = variants.flatMap((variant) =>
    SEPARATORS.map((separator): Variant => ({
      cut: variant.cut === 'fragment' ? 'fragment' : 'split',
      entries: rewritten(variant.entries, ({ text }) => itemsOf(text, separator)),
    })),
  );
  const tidy = variants.map((variant) => ({
    ...variant,
    entries: rewritten(variant.entries, ({ text }) => [tidied(text)].filter(isItem)),
  }));
  return [...tidy, ...split];
}

function variantsOf(cells: Cell[][], knowledge: FieldKnowledge): Variant[] {
  const { field } = knowledge;
  const entries = cells.map((ofRecord) => ofRecord.map((cell) => ({ cell, text: cell.text })));
  if (field.type !== 'url')
    return isScannable(field.type) ? typedVariants(entries, knowledge) : textVariants(entries, knowledge);
  const addressOf = ({ cell }: Entry): string => compileSource({ source: cell.source }, field)(cell.tree, cell.node);
  return [
    {
      cut: 'whole',
      entries: rewritten(entries, (entry) => [addressOf(entry) && resolveUrl(entry.cell.tree, addressOf(entry))]),
    },
  ];
}

/** Every way in which a column could hold a field. One whose values do not parse as the field's type is none. */
export function candidatesIn(column: Cell[][], scope: Scope, knowledge: FieldKnowledge): Candidate[] {
  const { field } = knowledge;
  const isDate = ({ text }: Cell): boolean => datesIn(text, knowledge).length > 0;
  const cells = scope === 'heading' && field.type === 'date' ? column.map((own) => own.filter(isDate)) : column;
  const filled = cells.filter((own) => own.length);
  if (!filled.length || isAddress(filled[0][0]) !== (field.type === 'url')) return [];
  if (scope === 'heading' && field.type !== 'date' && !knowledge.inHeadings) return [];
  const picked = field.many ? cells : cells.map((own) => (scope === 'heading' ? own.slice(-1) : own.slice(0, 1)));
  return variantsOf(picked, knowledge)
    .filter(({ entries }) => filledCount(entries) >= Math.max(1, (field.type === 'text' ? 0.5 : 0.25) * filled.length))
    .filter(({ entries }) => share(spread(entries.flat(), 5), ({ text }) => fitsField(field, text)) >= 0.8)
    .map((variant) => ({ ...variant, scope }));
}
