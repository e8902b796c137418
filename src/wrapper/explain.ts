import type { Pattern } from '../page/semantic-classes.js';
import { describeCondition } from './conditions.js';
import type { Cut } from './cut.js';
import type { Reading } from './reading.js';
import type { Scope } from './scopes.js';
import {
  lackedFields,
  type FieldRules,
  type RecordRules,
  type Rule,
  type RuleSet,
  type StructureNode,
  type Wrapper,
} from './wrapper.js';

const SCOPE_WORDS: Record<Scope, string> = {
  inside: 'inside the record',
  after: 'in the record or the siblings after it',
  before: 'in the record or the siblings before it',
  'cell-below': 'in the same cell of the rows below',
  'cell-above': 'in the same cell of the rows above',
  heading: 'in the nearest heading above the record',
};

const indent = (lines: string[]): string[] => lines.map((line) => `  ${line}`);
const listPatterns = (patterns: Pattern[]): string => patterns.map((pattern) => `"${pattern.join(' ')}"`).join(' or ');

function describeRule({ tag, conditions }: Rule): string {
  const subject = tag === '#text' ? 'a text' : `an element <${tag}>`;
  return conditions.length ? `${subject} where ${conditions.map(describeCondition).join(', and ')}` : subject;
}

function describeVoters(voters: RuleSet[]): string[] {
  const lines = voters.map((rules) => `- ${rules.map(describeRule).join('; or ')}`);
  return [voters.length > 1 ? `found by a vote of ${voters.length} rules:` : 'found by one rule:', ...lines];
}

function describeCut({ left, right, nth, separators, dropRemarks }: Cut): string[] {
  return [
    dropRemarks ? 'without remarks in brackets' : '',
    left ? `after ${listPatterns(left)}` : '',
    right?.length ? `up to ${listPatterns(right)}` : '',
    nth === undefined ? '' : nth < 0 ? 'the last value of its type' : `value ${nth + 1} of its type`,
    separators?.length ? `split at ${listPatterns(separators)}` : '',
  ].filter(Boolean);
}

function describeReading({ source, drop, cut = {} }: Reading): string {
  const sources: Record<string, string> = { text: 'its text', own: 'its own text', line: 'the line that it starts' };
  const from = sources[source] ?? `its attribute ${source.slice(1)}`;
  return `read from ${[from, ...(drop?.length ? [`without ${drop.join(', ')}`] : []), ...describeCut(cut)].join(', ')}`;
}

function describeField(rules: FieldRules): string[] {
  if ('records' in rules) return describeRecords(rules.records, 'member');
  if ('signs' in rules) {
    const signs = rules.signs.map(({ rule, value }) => `"${value}" if there is ${describeRule(rule)}`);
    return rules.otherwise === undefined ? signs : [...signs, `otherwise "${rules.otherwise}"`];
  }
  return rules.ways.flatMap(({ voters, reading }, index) => [
    ...(index ? ['failing that,'] : []),
    ...describeVoters(voters),
    describeReading(reading),
  ]);
}

function describeRecords({ anchor, fields }: RecordRules, noun: string): string[] {
  return [
    ...(anchor
      ? [`Each ${noun} lies up to ${anchor.rise} levels around a node`, ...indent(describeVoters(anchor.voters))]
      : [`There is one ${noun}.`]),
    ...Object.entries(fields).flatMap(([name, rules]) => [
      `${name}: ${SCOPE_WORDS[rules.scope]}`,
      ...indent(describeField(rules)),
    ]),
  ];
}

function describeStructure({ label, repeated, children = [] }: StructureNode): string[] {
  return [repeated ? `${label} (repeats)` : label, ...indent(children.flatMap(describeStructure))];
}

/** The record structure and the rules in plain words. */
export function explain(wrapper: Wrapper): string {
  const { layouts, settings, notes } = wrapper;
  const sections = layouts.flatMap(({ structure, records }, index) => {
    const which = layouts.length > 1 ? ` of layout ${index + 1}` : '';
    return [
      [`Record structure${which}`, ...indent(describeStructure(structure))],
      [`Rules${which}`, ...indent(describeRecords(records, 'record'))],
    ];
  });
  const remarks = [
    ...Object.entries(settings.overrides ?? {}).map(([name, rule]) => `${name} is set by hand: ${JSON.stringify(rule)}`),
    ...lackedFields(wrapper).map((name) => `${name} has no rule: the site lacks it.`),
    ...notes.map(({ message }) => message),
  ];
  if (remarks.length) sections.push(['Notes', ...indent(remarks)]);
  return sections.map((lines) => lines.join('\n')).join('\n\n');
}
