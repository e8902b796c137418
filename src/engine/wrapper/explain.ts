import { isClassName, type Pattern } from '../page/semantic-classes.js';
import { isGroup, type Field, type Fields, type GroupField } from '../values/fields.js';
import { describeBuiltIn } from './built-in.js';
import { describeCondition } from './conditions.js';
import type { Cut } from './cut.js';
import type { Reading } from './reading.js';
import type { Scope } from './scopes.js';
import type { Override } from './settings.js';
import {
  lackedFields,
  type FieldRules,
  type RecordRules,
  type Rule,
  type RuleSet,
  type StructureNode,
  type Note,
  type Rules,
} from './wrapper.js';

const SCOPE_WORDS: Record<Scope, string> = {
  inside: 'inside the record',
  after: 'in the record or the siblings after it',
  before: 'in the record or the siblings before it',
  'cell-below': 'in the same cell of the rows below',
  'cell-above': 'in the same cell of the rows above',
  heading: 'in the nearest heading above the record',
  json: "in the object of the page's JSON that bears the record's name",
};

const indent = (lines: string[]): string[] => lines.map((line) => `  ${line}`);
const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

const CLASS_WORDS: Record<string, string> = {
  START: 'the start',
  END: 'the end',
  SPACE: 'a space',
  FLOAT: 'a decimal number',
  DIGIT: 'a whole number',
  NUMBER: 'a number',
  CODE: 'a code',
  CAPITALIZED: 'a capitalised word',
  WORD: 'a word',
  CURRENCY: 'a currency sign',
  BREAK: 'a bracket or bar',
  STOP: 'a full stop',
  PUNCT: 'a punctuation mark',
};

/** Puts the names of classes into words: `<DIGIT>`, `<HTML_HEADING>`, or a topic's own `<BRAND>`. */
const inWords = (text: string): string =>
  text.replace(/<(HTML_)?([A-Z][A-Z_]*)>/g, (_, ofTags, name: string) =>
    ofTags ? `a tag of the kind "${name.toLowerCase()}"` : (CLASS_WORDS[name] ?? `a word of the class ${name}`),
  );

const describePattern = (pattern: Pattern): string =>
  pattern
    .map((item) => (isClassName(item) ? inWords(item) : `"${item}"`))
    .join(' then ')
    .replaceAll('" then "', ' ');
const listPatterns = (patterns: Pattern[]): string => patterns.map(describePattern).join(' or ');

function describeRule({ tag, conditions }: Rule): string {
  const subject = tag === '#text' ? 'a text' : `an element <${tag}>`;
  const claims = conditions.filter(({ test, up, value }) => !(test === 'is' && up === 0 && value === tag));
  if (!claims.length) return subject.replace(/^an? /, 'any ');
  return `${subject} where ${inWords(claims.map(describeCondition).join(', and '))}`;
}

function describeVoters(voters: RuleSet[]): string[] {
  const lines = voters.map((rules) => `- ${rules.map(describeRule).join('; or ')}`);
  return [voters.length > 1 ? `found by a vote of ${voters.length} rules:` : 'found by one rule:', ...lines];
}

function describeCut({ left, right, target, nth, separators, roles, names, dropRemarks }: Cut, type: string): string[] {
  const place = nth === undefined ? '' : nth < 0 ? 'last' : ['first', 'second', 'third'][nth];
  return [
    dropRemarks ? 'without remarks in brackets' : '',
    left ? `after ${listPatterns(left)}` : '',
    right?.length ? `up to ${listPatterns(right)}` : '',
    target ? `taking ${describePattern(target)}` : '',
    place && `taking the ${place} ${type}`,
    separators?.length ? `split at ${listPatterns(separators)}` : '',
    names ? 'split between full names' : '',
    roles ? `without roles such as "${roles[0]}"` : '',
  ].filter(Boolean);
}

function describeReading({ source, drop, cut = {} }: Reading, type: string): string {
  const sources: Record<string, string> = { text: 'its text', own: 'its own text', line: 'the line that it starts' };
  const from = sources[source] ?? `its attribute ${source.slice(1)}`;
  return `read from ${[from, ...(drop?.length ? [`without ${drop.join(', ')}`] : []), ...describeCut(cut, type)].join(', ')}`;
}

function describeField(rules: FieldRules, field: Field): string[] {
  if ('records' in rules) return describeRecords(rules.records, (field as GroupField).fields, 'member');
  if ('signs' in rules) {
    const signs = rules.signs.map(({ rule, value }) => `"${value}" if there is ${describeRule(rule)}`);
    return rules.otherwise === undefined ? signs : [...signs, `otherwise "${rules.otherwise}"`];
  }
  const ways = rules.ways.flatMap(({ voters, reading }, index) => [
    ...(index ? ['failing that,'] : []),
    ...describeVoters(voters),
    describeReading(reading, isGroup(field) ? 'value' : field.type),
  ]);
  if (rules.rival) ways.push('in doubt where another value stands in', ...describeVoters(rules.rival.voters));
  return rules.builtIn ? [...ways, `${ways.length ? 'or else ' : ''}${describeBuiltIn(rules.builtIn)}`] : ways;
}

function describeRecords({ anchor, fields }: RecordRules, stated: Fields, noun: string): string[] {
  return [
    ...(anchor
      ? [
          `Each ${noun} is ${anchor.rise ? `the element up to ${counted(anchor.rise, 'level')} above ` : ''}a node`,
          ...indent(describeVoters(anchor.voters)),
        ]
      : [`There is one ${noun}.`]),
    ...Object.entries(fields).flatMap(([name, rules]) => [
      `${name}: ${SCOPE_WORDS[rules.scope]}`,
      ...indent(describeField(rules, stated[name] ?? { type: 'text' })),
    ]),
  ];
}

function describeStructure({ label, repeated, children = [] }: StructureNode): string[] {
  return [repeated ? `${label} (repeats)` : label, ...indent(children.flatMap(describeStructure))];
}

function describeOverride(name: string, { css, attr, pattern }: Override): string {
  const from = `${attr ? `the attribute ${attr}` : 'the text'} of ${css ?? 'the record'}`;
  return `${name} is set by hand, in place of any rule: ${from}${pattern ? `, cut by /${pattern}/` : ''}.`;
}

/** The record structure and the rules in plain words. */
export function explain(wrapper: Rules & { notes: Note[] }): string {
  const { layouts, settings, notes } = wrapper;
  const sections = layouts.flatMap(({ structure, records }, index) => {
    const which = layouts.length > 1 ? ` of layout ${index + 1}` : '';
    return [
      [`Record structure${which}`, ...indent(describeStructure(structure))],
      [`Rules${which}`, ...indent(describeRecords(records, wrapper.fields, 'record'))],
    ];
  });
  const remarks = [
    ...Object.entries(settings.overrides ?? {}).map(([name, rule]) => describeOverride(name, rule)),
    ...lackedFields(wrapper).map((name) => `${name} has no rule: the site lacks it.`),
    ...notes.map(({ message }) => message),
  ];
  if (remarks.length) sections.push(['Notes', ...indent(remarks)]);
  return sections.map((lines) => lines.join('\n')).join('\n\n');
}
