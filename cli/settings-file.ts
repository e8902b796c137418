import { InputError } from '../src/engine/page/input-error.js';
import type { Fields } from '../src/engine/values/fields.js';
import { formatOfLocale } from '../src/engine/values/format.js';
import type { Settings } from '../src/engine/wrapper/settings.js';
import type { PageOptions } from './page-options.js';

export interface StatedSettings extends Settings {
  fields?: Fields;
  key?: string[];
}

/** The keys of a configuration's topic and site that the engine uses, read by the configuration's own rules. */
async function readSettingsFile(path: string): Promise<StatedSettings> {
  const { section } = await import('../src/config/building-blocks.js');
  const { interpret, isMapping } = await import('../src/config/interpret.js');
  const { inPlainWords, toProblems } = await import('../src/config/issues.js');
  const { apiSiteSchema, pageLimits } = await import('../src/config/site-schema.js');
  const { readSource } = await import('../src/config/source.js');
  const { topicSchema } = await import('../src/config/topic-schema.js');

  const source = readSource(path);
  if (!isMapping(source.data)) throw new InputError('bad-settings', `${path} must hold keys such as "fields:".`);
  const { fields, key, classes, ...ofSite } = source.data;
  const interpreted = interpret({ topics: { own: { fields, key, classes } }, sites: { own: ofSite } }, process.env);
  const { topics, sites } = interpreted.data as Record<string, { own: object }>;

  const schema = section({
    ...topicSchema.in.pick({ fields: true, key: true, classes: true }).partial().shape,
    ...apiSiteSchema.pick({ locale: true, currency: true, choices: true, overrides: true }).shape,
    limits: section({ maxPageBytes: pageLimits.maxPageBytes, maxNesting: pageLimits.maxNesting }).optional(),
  });
  const parsed = schema.safeParse({ ...topics.own, ...sites.own }, { error: inPlainWords });
  const problems = [
    ...interpreted.problems.map((problem) => ({ ...problem, path: problem.path.slice(2) })),
    ...toProblems(parsed.error?.issues ?? []),
  ];
  if (parsed.success && problems.length === 0) return parsed.data;
  const lines = problems.map(({ path, message }) => `${source.place(path).where}: ${path.join('.')}: ${message}`);
  throw new InputError('bad-settings', lines.join('\n'));
}

/** What the command line states of a site. A flag counts before the file. `known` are the fields, if the file names none. */
export async function readSettings(
  { settings: path, locale, currency }: PageOptions,
  known?: Fields,
): Promise<StatedSettings> {
  const settings = {
    ...(path && (await readSettingsFile(path))),
    ...(locale && { locale }),
    ...(currency && { currency: currency.toUpperCase() }),
  };
  formatOfLocale(settings.locale, settings.currency);
  const fields = settings.fields ?? known;
  const named = [...Object.keys({ ...settings.overrides, ...settings.choices }), ...(settings.key ?? [])];
  const stray = fields && named.find((name) => !Object.hasOwn(fields, name.split('.')[0]));
  if (!stray) return settings;
  throw new InputError(
    'unknown-field',
    `${path}: "${stray}" is none of the fields ${Object.keys(fields).join(', ')}.`,
    stray,
  );
}
