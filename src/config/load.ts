import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { crawlProblems } from '../crawl/validate.js';
import { InputError } from '../engine/page/input-error.js';
import type { Fields, RecordText } from '../engine/values/fields.js';
import { configProblems, under, type Path } from './consistency.js';
import { readExamples, toExamples } from './examples.js';
import { joinedSchema, type WrittenSite } from './file-schema.js';
import { isMapping } from './interpret.js';
import { inPlainWords, toProblems } from './issues.js';
import { joinSources, type Joined } from './joined-sources.js';
import { redactor } from './redact.js';
import type { Config, RedisServer } from './schema.js';
import type { Site } from './site-schema.js';
import { objectSource, readSource, type Source } from './source.js';

/** A site adds to these key by key. Any other setting of its own replaces the default whole. */
const MERGED_SETTINGS = ['limits', 'headers', 'cookies'];

/** Reads a configuration with the files it names. Throws an InputError that gives the line of each problem. */
export function loadConfig(file: string, environment: NodeJS.ProcessEnv = process.env): Config {
  if (!existsSync(file)) throw new InputError('bad-config', `There is no ${file}. \`rewrap init\` writes one.`);
  return build(readSource(file), dirname(resolve(file)), environment);
}

/** The same for a configuration made by a program. Relative paths start from `folder`. */
export function parseConfig(data: unknown, folder = process.cwd()): Config {
  return build(objectSource(data, 'configuration'), folder, {});
}

function build(source: Source, folder: string, environment: NodeJS.ProcessEnv): Config {
  const joined = joinSources(source, folder, environment);
  const redact = redactor(joined.secrets);
  const refuseIfAny: Joined['refuseIfAny'] = (problems) =>
    joined.refuseIfAny(problems.map(({ path, message }) => ({ path, message: redact(message) })));

  const parsed = joinedSchema.safeParse(withDefaults(joined.data), { error: inPlainWords });
  refuseIfAny(toProblems(parsed.error?.issues ?? []));
  const written = parsed.data!;
  const sites = Object.entries(written.sites);
  refuseIfAny([
    ...configProblems(written),
    ...sites.flatMap(([name, site]) => under(['sites', name], crawlProblems(site))),
  ]);

  function readSite(name: string, { examples, detail, ...site }: WrittenSite): Site {
    function read(given: WrittenSite['examples'], ...path: Path): { examples?: RecordText[] } {
      try {
        return given ? { examples: examplesOf(given, written.topics[site.topic].fields, joined.folderOf(name)) } : {};
      } catch (error) {
        if (error instanceof InputError) refuseIfAny([{ path: ['sites', name, ...path], message: error.message }]);
        throw error;
      }
    }
    if (!detail) return { ...site, ...read(examples, 'examples') };
    const { examples: detailExamples, ...rest } = detail;
    return {
      ...site,
      ...read(examples, 'examples'),
      detail: { ...rest, ...read(detailExamples, 'detail', 'examples') },
    };
  }

  function locateCertificates({ tls, ...server }: RedisServer): RedisServer {
    const files = (['ca', 'cert', 'key'] as const).flatMap((key) =>
      tls?.[key] ? [[key, resolve(folder, tls[key])]] : [],
    );
    const missing = files.filter(([, path]) => !existsSync(path));
    refuseIfAny(missing.map(([key, path]) => ({ path: ['redis', 'tls', key], message: `there is no file ${path}` })));
    return tls ? { ...server, tls: { ...tls, ...Object.fromEntries(files) } } : server;
  }

  return {
    ...written,
    redis: written.redis && locateCertificates(written.redis),
    dataDir: resolve(folder, written.dataDir),
    sites: Object.fromEntries(sites.map(([name, site]) => [name, readSite(name, site)])),
    secrets: joined.secrets,
  };
}

function withDefaults(data: Record<string, unknown>): Record<string, unknown> {
  const { maxRequestBytes, ...limits } = isMapping(data.limits) ? data.limits : {};
  const ofFile = { allowPrivateNetwork: data.allowPrivateNetwork, ...(Object.keys(limits).length > 0 && { limits }) };
  const defaults = inherit(ofFile, data.defaults ?? {});
  if (!isMapping(defaults) || !isMapping(data.sites)) return { ...data, defaults };
  const sites = Object.entries(data.sites).map(([name, site]) => [name, inherit(defaults, site)]);
  return { ...data, defaults, sites: Object.fromEntries(sites) };
}

function inherit(defaults: Record<string, unknown>, own: unknown): unknown {
  if (!isMapping(own)) return own;
  const merged = MERGED_SETTINGS.flatMap((key) => {
    const [base, more] = [defaults[key], own[key]];
    return isMapping(base) && isMapping(more) ? [[key, { ...base, ...more }]] : [];
  });
  return { ...defaults, ...own, ...Object.fromEntries(merged) };
}

function examplesOf(given: string | RecordText[], fields: Fields, folder: string): RecordText[] {
  const examples = typeof given === 'string' ? readExamples(resolve(folder, given), fields) : toExamples(given, fields);
  return examples.map(({ page, record }) => (page === undefined ? record : { ...record, page }));
}
