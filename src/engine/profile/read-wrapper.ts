import { z } from 'zod';
import { InputError } from '../page/input-error.js';
import { TEST_NAMES } from '../wrapper/conditions.js';
import { SCOPES } from '../wrapper/scopes.js';
import { checkFormat, migrated, type Wrapper } from './wrapper.js';

const byName = <T extends z.ZodType>(value: T): z.ZodRecord<z.ZodString, T> => z.record(z.string(), value);
const counter = byName(z.number());
const scope = z.enum(SCOPES);
const rule = z.object({
  tag: z.string(),
  conditions: z.array(z.object({ test: z.enum(TEST_NAMES), up: z.int().min(0), value: z.string() })),
});
const voters = z.array(z.array(rule));
const recordRules: z.ZodType = z.object({
  anchor: z.object({ voters, rise: z.int().min(0), span: z.int().min(0) }).optional(),
  lead: z.string(),
  fields: byName(
    z.union([
      z.object({ scope, ways: z.array(z.object({ voters, reading: z.object({ source: z.string() }) })) }),
      z.object({ scope, signs: z.array(z.object({ rule, value: z.string() })) }),
      z.object({ scope, records: z.lazy(() => recordRules) }),
    ]),
  ),
});
const wrapperShape = z.object({
  fields: byName(z.union([z.object({ type: z.string() }), z.object({ fields: z.object({}) })])),
  key: z.array(z.string()),
  settings: z.object({}),
  layouts: z.array(z.object({ records: recordRules, structure: z.object({ label: z.string() }) })).min(1),
  notes: z.array(z.object({ code: z.string(), message: z.string() })),
  profile: z.object({
    counts: counter,
    template: counter,
    columns: byName(z.object({ counts: counter, skeletons: counter, currencies: counter, names: counter })),
    runs: z.array(z.object({ recordsPerPage: z.number(), fill: counter })),
  }),
  lexicon: z.object({ records: z.array(z.object({})), others: z.array(z.string()) }),
});

/** Checks that stored JSON is a wrapper that this version can use. */
export function readWrapper(json: unknown): Wrapper {
  checkFormat(json);
  const [issue] = wrapperShape.safeParse(json).error?.issues ?? [];
  if (!issue) return migrated(json as Wrapper);
  throw new InputError(
    'bad-wrapper',
    `The wrapper is damaged at ${issue.path.join('.')}: ${issue.message}. Restore it, or learn it again.`,
  );
}
