import { columnOf, countOf, fillOf, type Column } from '../profile/totals.js';
import { nameWords } from '../profile/surroundings.js';
import { textsOf, valueFields, type Fields, type ValueField } from '../values/fields.js';
import { share, spread } from '../page/statistics.js';
import { fold } from '../page/text.js';
import { shapeOf, type Shape } from '../page/text-shape.js';
import type { Wrapper } from '../profile/wrapper.js';
import { trainContentModel, type ContentModel } from './ranker/content-model.js';
import { findCommonPattern } from '../columns/fragments.js';
import { meaningsOfFields, type FieldMeaning } from './field-meanings.js';
import { lexiconTokens } from './ranker/lexicon-match.js';

/** What the known sites of a topic say of one field. */
export interface FieldKnowledge {
  name: string;
  field: ValueField;
  /** Its column in the profile of each site that has it. */
  columns: Column[];
  fills: number[];
  /** The share of the sites that have it at all. */
  presence: number;
  values: string[];
  folded: Set<string>;
  shapes: Shape[];
  entries: string[][];
  vocabulary: Set<string>;
  /** The words of its own name. */
  nameWords: string[];
  /** Words that the sites' markup and labels use for it and not for other fields, each with a weight up to 1. */
  aliases: Map<string, number>;
  targetPattern: string[];
  contentModel: ContentModel;
  inHeadings: boolean;
  meaning?: FieldMeaning;
}

export interface Knowledge {
  fields: FieldKnowledge[];
  lead: FieldKnowledge;
  /** A page holds one record. */
  single: boolean;
  /** Also of fields that no known site has filled. */
  meanings: Map<string, FieldMeaning>;
  /** The words of texts that were no field's value. */
  otherWords: Set<string>;
}

/** Each further site adds less, and all cost time. */
const MAX_SOURCES = 24;
const VALUES_IN_ALL = 400;

export const vocabularyOf = (text: string): string[] =>
  text
    .slice(0, 200)
    .toLowerCase()
    .match(/[\p{L}]{2,}|\p{Sc}/gu) ?? [];

/** A word may be run together with another, as in "pubdate". The "up" of "updated" is too short to be one. */
function sameWord(word: string, name: string): boolean {
  const at = word.indexOf(name.slice(0, 6));
  return word === name || (name.length > 3 && word.length > 3 && (at === 0 || at > 2 || name.startsWith(word)));
}

/** How much of a field's name is among some words. */
export const named = ({ nameWords }: FieldKnowledge, words: string[]): number =>
  share(nameWords, (name) => words.some((word) => sameWord(word, name)));

export const aliased = ({ aliases }: FieldKnowledge, words: string[]): number =>
  Math.max(0, ...words.map((word) => aliases.get(word) ?? 0));

function aliasesOf(name: string, sources: Wrapper[]): Map<string, number> {
  const aliases = new Map<string, number>();
  for (const { profile, fields } of sources) {
    // A link shares its markup with the text that it wraps.
    const isLink = (other: string): boolean => (fields[other] as ValueField | undefined)?.type === 'url';
    const rate = (column: Column, word: string): number =>
      countOf(column.names, word) / Math.max(1, countOf(column.counts, 'described'));
    const rivals = Object.entries(profile.columns).filter(([other]) => other !== name && !isLink(other));
    for (const word of Object.keys(columnOf(profile, name).names)) {
      const weight =
        rate(columnOf(profile, name), word) - 0.6 * Math.max(0, ...rivals.map(([, column]) => rate(column, word)));
      if (weight > 0.3) aliases.set(word, Math.min(1, (aliases.get(word) ?? 0) + weight / Math.sqrt(sources.length)));
    }
  }
  return aliases;
}

function knowField(name: string, field: ValueField, all: Wrapper[], otherTexts: string[]): FieldKnowledge {
  const sources = all.filter(({ profile }) => fillOf(profile, name) > 0);
  const valuesOf = (wanted: (other: string) => boolean, limit: number): string[] =>
    all.flatMap(({ lexicon, fields }) => {
      const names = Object.keys(fields).filter(wanted);
      return spread(
        lexicon.records.flatMap((record) => names.flatMap((other) => textsOf(record, other))),
        Math.ceil(limit / all.length),
      );
    });
  const values = [...valuesOf((other) => other === name, VALUES_IN_ALL), ...(field.values ?? [])];
  let model: ContentModel | undefined;
  return {
    name,
    field,
    columns: sources.map(({ profile }) => columnOf(profile, name)),
    fills: sources.map(({ profile }) => fillOf(profile, name)),
    presence: sources.length / all.length,
    values,
    folded: new Set(values.map(fold)),
    shapes: spread(values, 60).map(shapeOf),
    entries: spread(values, 24).map(lexiconTokens),
    vocabulary: new Set(values.flatMap(vocabularyOf)),
    nameWords: nameWords(name),
    aliases: aliasesOf(name, sources),
    targetPattern: findCommonPattern(spread(values, 20), all[0].settings.classes),
    contentModel: (text, tags) =>
      (model ??= trainContentModel(values, [...otherTexts, ...valuesOf((other) => other !== name, 30)]))(text, tags),
    inHeadings: sources.some(({ layouts }) => layouts[0].records.fields[name]?.scope === 'heading'),
  };
}

/** Pools what some wrappers have harvested. Gives undefined if none of them has any of the fields. */
export function gatherKnowledge(wrappers: Wrapper[], fields: Fields, key: string[]): Knowledge | undefined {
  const sources = spread(wrappers, MAX_SOURCES);
  const otherTexts = spread(
    sources.flatMap(({ lexicon }) => lexicon.others),
    200,
  );
  const meanings = meaningsOfFields(
    fields,
    sources.flatMap(({ lexicon }) => lexicon.records),
  );
  const known = valueFields(fields)
    .map(([name, field]) => ({ ...knowField(name, field, sources, otherTexts), meaning: meanings.get(name) }))
    .filter(({ columns }) => columns.length);
  const leads = [...sources.map(({ layouts }) => layouts[0].records.lead), ...key];
  const lead = leads.map((name) => known.find((field) => field.name === name)).find(Boolean) ?? known[0];
  const single = sources.filter(({ layouts }) => !layouts[0].records.anchor).length * 2 > sources.length;
  return lead && { fields: known, lead, single, meanings, otherWords: new Set(otherTexts.flatMap(vocabularyOf)) };
}
