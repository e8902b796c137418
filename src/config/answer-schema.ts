import { z } from 'zod';
import { currency, duration, name, section, text } from './building-blocks.js';

const TESTS_OF_A_FIELD = ['dropsBy', 'risesBy', 'below', 'above', 'becomes'] as const;
const TESTS = [...TESTS_OF_A_FIELD, 'added', 'removed', 'undercuts'] as const;

export const watchRuleSchema = section({
  field: text.optional().describe('The field that dropsBy, risesBy, below, above or becomes looks at.'),
  dropsBy: z.number().gt(0).max(100).optional().describe('A price or number falls by at least this percentage.'),
  risesBy: z.number().gt(0).optional().describe('A price or number rises by at least this percentage.'),
  below: z.number().optional().describe('A price or number comes to be less than this.'),
  above: z.number().optional().describe('A price or number comes to be more than this.'),
  currency: currency.optional().describe("Of below or above. Default: each price's own."),
  becomes: text.optional().describe('A choice or text takes this value.'),
  added: z.literal(true).optional().describe("A record appears, other than in its site's first harvest."),
  removed: z.literal(true).optional().describe('A record goes.'),
  undercuts: name.optional().describe('Another site comes to offer a product for less than this site does.'),
}).superRefine((rule, context) => {
  const refuse = (message: string, ...path: string[]): void => context.addIssue({ code: 'custom', message, path });
  const [test, ...further] = TESTS.filter((each) => rule[each] !== undefined);
  const needsField = TESTS_OF_A_FIELD.some((each) => each === test);
  if (!test || further.length > 0) refuse(`needs exactly one of ${TESTS.join(', ')}`);
  else if (needsField && !rule.field) refuse(`needs a field for ${test} to look at`);
  else if (!needsField && rule.field) refuse(`has no use beside ${test}`, 'field');
  else if (rule.currency && test !== 'below' && test !== 'above') refuse('is for below and above', 'currency');
});

const role = (what: string): z.ZodOptional<z.ZodString> => text.optional().describe(`The field that holds ${what}.`);

export const compareSchema = section({
  title: role("a product's name"),
  price: role('what a buyer pays'),
  availability: role('whether it is in stock'),
  url: role('its own address'),
  gtin: role('its barcode: a GTIN, EAN, UPC or ISBN-13'),
  brand: role('its brand'),
  mpn: role("its manufacturer's number"),
  staleAfter: duration.optional().describe('An offer that has not been seen for so long is stale. Default: 7d.'),
});

export const ratesSchema = z
  .record(currency, z.number().gt(0))
  .refine(
    (rates) => Object.values(rates).includes(1),
    'must give 1 to the currency that the others are valued in, such as { EUR: 1, USD: 0.92 }',
  );
