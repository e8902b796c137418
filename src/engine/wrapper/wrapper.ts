import type { Fields } from '../values/fields.js';
import type { ValueFormat } from '../values/format.js';
import type { BuiltInRule } from './built-in.js';
import type { Condition } from './conditions.js';
import type { Reading } from './reading.js';
import type { Scope } from './scopes.js';
import type { Settings } from './settings.js';

/** Finds the nodes with this tag for which every condition holds. */
export interface Rule {
  tag: string;
  conditions: Condition[];
}

/** Rules that together cover a field, most precise first. Several sets that rest on different conditions vote. */
export type RuleSet = Rule[];

/** One way to a field's values: which nodes, and how each is read. */
export interface Way {
  voters: RuleSet[];
  reading: Reading;
}

export interface ValueRules {
  scope: Scope;
  /** The signature of the element that the record structure puts this field in. */
  parent?: string;
  /** Some records were seen without it. */
  optional?: boolean;
  /** The first way that gives a value counts. */
  ways: Way[];
  /** A way that fits the examples just as well. Where it reads another value, neither is taken. */
  rival?: Way;
  builtIn?: BuiltInRule;
  format: ValueFormat;
}

/** A choice that the page shows by an element's presence. The first sign that the record has counts. */
export interface SignRules {
  scope: Scope;
  signs: { rule: Rule; value: string }[];
  otherwise?: string;
}

export interface GroupRules {
  scope: Scope;
  records: RecordRules;
}

export type FieldRules = ValueRules | SignRules | GroupRules;

/** A node of the page's own nesting. A leaf is a field. */
export interface StructureNode {
  label: string;
  repeated?: boolean;
  children?: StructureNode[];
}

export interface RecordRules {
  /** Finds one node in each record; the record's element is up to `rise` levels above. Left out: there is one record. */
  anchor?: { voters: RuleSet[]; rise: number; /** The most siblings that a record was seen to span. */ span: number };
  /** A record without a value of this field is none. */
  lead: string;
  fields: Record<string, FieldRules>;
}

/** The rules for one template. A site that serves two at once has two. */
export interface Layout {
  records: RecordRules;
  structure: StructureNode;
  /** Some values come from JSON in the page's scripts. */
  embeddedJson?: boolean;
}

/** Something that a person should know about what was learned. */
export interface Note {
  code: string;
  field?: string;
  message: string;
}

/** What applying a wrapper needs of it. */
export interface Rules {
  fields: Fields;
  key: string[];
  settings: Settings;
  layouts: Layout[];
}

export function lackedFields({ fields, layouts, settings }: Rules): string[] {
  return Object.keys(fields).filter(
    (name) => !settings.overrides?.[name] && !layouts.some(({ records }) => Object.hasOwn(records.fields, name)),
  );
}
