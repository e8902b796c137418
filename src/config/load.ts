import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { crawlProblems } from '../crawl/validate.js';
import { InputError } from '../engine/page/input-error.js';
import type { Fields, RecordText } from '../engine/values/fields.js';
import {
  addressesInText,
  readAddresses,
  refuseUnlessUsable,
  shopOf,
  skippedText,
  typedAddresses,
} from './addresses.js';
import { BUILT_IN_TOPIC, PRODUCTS } from './built-in-topic.js';
import { configProblems, under, type Path } from './consistency.js';
import { readExamples, toExamples } from './examples.js';
import { joinedSchema, type WrittenSite } from './file-schema.js';
import { isMapping } from './interpret.js';
import { inPlainWords, toProblems } from './issues.js';
import { joinSources, type Joined } from './joined-sources.js';
import { redactor } from './redact.js';
import type { Config, RedisServer } from './schema.js';
import { defaultsFor, type Site } from './site-schema.js';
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

  const parsed = joinedSchema.safeParse(withDefaults(withProductFields(joined.data)), { error: inPlainWords });
  refuseIfAny(toProblems(parsed.error?.issues ?? []));
  const written = parsed.data!;
  const sites = Object.entries(written.sites);
  if (sites.some(([, { topic }]) => topic === BUILT_IN_TOPIC)) written.topics[BUILT_IN_TOPIC] ??= PRODUCTS;
  // No error, since the site may be one that was added through the API.
  const warnings = Object.entries(written.topics).flatMap(([topic, { watch = [] }]) =>
    watch.flatMap(({ undercuts: site }, at) => {
      const path = ['topics', topic, 'watch', at, 'undercuts'];
      const isKnown = !site || written.sites[site]?.topic === topic;
      return isKnown ? [] : joined.locate({ path, message: `"${site}" is none of this topic's sites in this file` });
    }),
  );
  refuseIfAny([
    ...configProblems(written),
    ...sites.flatMap(([name, site]) => under(['sites', name], crawlProblems(site))),
  ]);

  function readSite(name: string, { examples, detail, urls, ...site }: WrittenSite): Site {
    function reading<Result>(path: Path, read: () => Result): Result {
      try {
        return read();
      } catch (error) {
        if (error instanceof InputError) refuseIfAny([{ path: ['sites', name, ...path], message: error.message }]);
        throw error;
      }
    }
    function readRecords(given: WrittenSite['examples'], ...path: Path): { examples?: RecordText[] } {
      const { fields } = written.topics[site.topic];
      return given ? { examples: reading(path, () => examplesOf(given, fields, joined.folderOf(name))) } : {};
    }
    function readUrls(given: NonNullable<WrittenSite['urls']>): string[] {
      const isTyped = Array.isArray(given);
      const isFile = !isTyped && !/^\s*(?:https?:|www\.)|\n/i.test(given);
      const list = isTyped
        ? typedAddresses(given.map((item) => item ?? ''))
        : isFile
          ? readAddresses(resolve(joined.folderOf(name), given))
          : addressesInText(given);
      refuseUnlessUsable(list, site.limits?.maxUrls);
      for (const { line, text } of list.skipped) {
        const message = skippedText(text);
        const path = ['sites', name, 'urls', ...(isTyped ? [line - 1] : [])];
        warnings.push(redact(isFile ? `${given}, line ${line}: ${message}` : joined.locate({ path, message })));
      }
      const secret = (['auth', 'cookies'] as const).find((setting) => site[setting]);
      if (secret && new Set(list.urls.map(shopOf)).size > 1) {
        const message = 'is sent to every shop in urls. If it is for one of them, make that a site of its own';
        warnings.push(joined.locate({ path: ['sites', name, secret], message }));
      }
      return list.urls;
    }
    const { examples: detailExamples, ...ofDetail } = detail ?? {};
    return {
      ...site,
      ...(urls && { urls: reading(['urls'], () => readUrls(urls)) }),
      ...(site.file && { file: resolve(joined.folderOf(name), site.file) }),
      ...readRecords(examples, 'examples'),
      ...(detail && {
        detail: { ...ofDetail, ...readRecords(detailExamples, 'detail', 'examples') } as Site['detail'],
      }),
    };
  }

  function locateCertificates<Server extends Pick<RedisServer, 'tls'>>(server: Server, ...place: Path): Server {
    const { tls } = server;
    const files = (['ca', 'cert', 'key'] as const).flatMap((key) =>
      tls?.[key] ? [[key, resolve(folder, tls[key])]] : [],
    );
    const missing = files.filter(([, path]) => !existsSync(path));
    refuseIfAny(missing.map(([key, path]) => ({ path: [...place, 'tls', key], message: `there is no file ${path}` })));
    return tls ? { ...server, tls: { ...tls, ...Object.fromEntries(files) } } : server;
  }

  for (const [name, channel] of Object.entries(written.channels))
    if (channel.type === 'email') written.channels[name] = locateCertificates(channel, 'channels', name);

  return {
    ...written,
    redis: written.redis && locateCertificates(written.redis, 'redis'),
    dataDir: resolve(folder, written.dataDir),
    sites: Object.fromEntries(sites.map(([name, site]) => [name, readSite(name, site)])),
    secrets: joined.secrets,
    warnings,
  };
}

/** The built-in topic may be given watches and the like, and keeps its fields unless it is given those too. */
function withProductFields(data: Record<string, unknown>): Record<string, unknown> {
  const own = isMapping(data.topics) && data.topics[BUILT_IN_TOPIC];
  if (!isMapping(own) || own.fields !== undefined) return data;
  return { ...data, topics: { ...(data.topics as object), [BUILT_IN_TOPIC]: { ...PRODUCTS, ...own } } };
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
  return { ...defaultsFor(own, defaults), ...own, ...Object.fromEntries(merged) };
}

function examplesOf(given: string | RecordText[], fields: Fields, folder: string): RecordText[] {
  const examples = typeof given === 'string' ? readExamples(resolve(folder, given), fields) : toExamples(given, fields);
  return examples.map(({ page, record }) => (page === undefined ? record : { ...record, page }));
}
