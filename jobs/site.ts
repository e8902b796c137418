import { isImageField } from '../src/changes/churn.js';
import { digestOf } from '../src/changes/digest.js';
import { fieldOf, type KeyPart } from '../src/changes/record-key.js';
import type { Site as SiteConfig } from '../src/config/site-schema.js';
import { InputError } from '../src/engine/page/input-error.js';
import type { RedisClient } from '../src/store/connect.js';
import type { RecordSet } from '../src/store/records.js';
import { siteRegister, topicRegister, type SiteEntry, type TopicEntry } from '../src/store/registry.js';
import { readVersionWrapper } from '../src/store/versions.js';
import {
  isGroup,
  valueFields,
  type Field,
  type Fields,
  type FieldType,
  type RecordData,
  type RecordText,
} from '../src/engine/values/fields.js';
import type { Settings } from '../src/engine/wrapper/settings.js';
import type { Wrapper } from '../src/engine/profile/wrapper.js';
import { settingsOf } from './wrappers/found-settings.js';

export { publishedName } from '../src/store/keys.js';

/** A registered site with what it takes from its topic. */
export interface Site extends RecordSet {
  source: SiteEntry['source'];
  removed: boolean;
  config: SiteConfig;
  /** Of its published records. */
  recordFields: Fields;
  /** Those that its wrapper reads: all but the fields of detail pages. */
  fields: Fields;
  key: KeyPart[];
  ignored: string[];
  examples?: RecordText[];
  keywords?: string[];
  settings: Settings;
  /** Of `SITE.detail`: the site itself. */
  list?: Site;
}

export function pickFields(fields: Fields, keep: (name: string) => boolean): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => keep(name)));
}

/** Two shops of one site may well sell the same title. */
const withinShop = (part: KeyPart, shop: string): KeyPart => ({
  ...(typeof part === 'string' ? { field: part } : part),
  shop,
});

export function siteOf(name: string, entry: SiteEntry, { settings: topic }: TopicEntry): Site {
  const { source, removed, partOf } = entry;
  const config = settingsOf(entry);
  const { locale, currency, overrides, choices, limits: { maxPageBytes, maxNesting, maxPageRecords } = {} } = config;
  const settings = {
    locale,
    currency,
    overrides,
    choices,
    classes: topic.classes,
    limits: { maxPageBytes, maxNesting, maxPageRecords },
  };
  return {
    name,
    ...(partOf && { partOf }),
    topic: config.topic,
    shadow: !config.publish,
    source,
    removed: removed ?? false,
    config,
    recordFields: topic.fields,
    fields: pickFields(topic.fields, (field) => !config.detail?.fields.includes(field)),
    key: (config.key ?? topic.key).map((part) => (partOf ? withinShop(part, name) : part)),
    ignored: [...(topic.ignore ?? []), ...(config.ignore ?? [])],
    examples: config.examples,
    keywords: topic.keywords,
    // Through JSON, so that a setting that is left out overrides no default.
    settings: JSON.parse(JSON.stringify(settings)) as Settings,
  };
}

const DETAIL = '.detail';

/**
 * A site's detail pages have a wrapper of their own. It goes by the name `SITE.detail`, and so is learned, checked,
 * repaired, reviewed and rolled back by the same code as any site's. Its values are published by the site itself.
 */
export function detailOf(list: Site): Site | undefined {
  const { detail } = list.config;
  if (!detail) return undefined;
  const fields = pickFields(list.recordFields, (name) => detail.fields.includes(name));
  return { ...list, name: list.name + DETAIL, list, shadow: true, fields, key: [], examples: detail.examples };
}

/** Also finds a removed site. */
export async function findSite(redis: RedisClient, name: string): Promise<Site | undefined> {
  if (name.endsWith(DETAIL)) {
    const list = await findSite(redis, name.slice(0, -DETAIL.length));
    return list && !list.list ? detailOf(list) : undefined;
  }
  const entry = await siteRegister.read(redis, name);
  const topic = entry && (await topicRegister.read(redis, entry.settings.topic));
  return topic && siteOf(name, entry, topic);
}

export async function findLiveSite(redis: RedisClient, name: string): Promise<Site | undefined> {
  const site = await findSite(redis, name);
  return site?.removed ? undefined : site;
}

export const siteNotFound = (name: string): InputError =>
  new InputError(
    'site-not-found',
    `There is no site "${name}". \`rewrap status\` lists those that a daemon has loaded.`,
  );

export async function requireSite(redis: RedisClient, name: string): Promise<Site> {
  const site = await findLiveSite(redis, name);
  if (!site) throw siteNotFound(name);
  return site;
}

/** By name, without the removed ones. A site with `urls` is there as its shops. */
export async function liveSites(redis: RedisClient, topic?: string): Promise<Site[]> {
  const [entries, topics] = await Promise.all([siteRegister.readAll(redis), topicRegister.readAll(redis)]);
  return [...entries].flatMap(([name, entry]) => {
    const { settings, removed } = entry;
    const own = topics.get(settings.topic);
    return own && !removed && !settings.urls && (topic ?? settings.topic) === settings.topic
      ? siteOf(name, entry, own)
      : [];
  });
}

/** The shops that a site has, or had when it was removed. They outlast its `urls` until their records are removed. */
export async function findShops(redis: RedisClient, site: Site): Promise<Site[]> {
  const [entries, topic] = await Promise.all([siteRegister.readAll(redis), topicRegister.read(redis, site.topic)]);
  return [...entries]
    .filter(([, { partOf, removed }]) => partOf === site.name && (site.removed || !removed))
    .map(([name, entry]) => siteOf(name, entry, topic!));
}

/** What holds a site's records: the site itself, or its shops. */
export const partsOf = async (redis: RedisClient, site: Site): Promise<Site[]> =>
  site.config.urls ? findShops(redis, site) : [site];

export const sitesNamed = async (redis: RedisClient, name: string): Promise<Site[]> =>
  partsOf(redis, await requireSite(redis, name));

export const keyFields = (site: Site): string[] => [...new Set(site.key.map(fieldOf))];

const fieldsOfType = ({ fields }: Site, wanted: FieldType): string[] =>
  valueFields(fields).flatMap(([name, { type, many }]) => (type === wanted && !many ? name : []));

/** The field that holds a record's own address, if the topic has one. */
export function linkField(site: Site): string | undefined {
  const links = fieldsOfType(site, 'url').filter((name) => !isImageField(name));
  return site.config.detail?.link ?? links.find((name) => name === 'url') ?? links[0];
}

/** What a person calls a record: its title, or else its first text. */
export function nameOf(site: Site, data: RecordData): string | undefined {
  const texts = fieldsOfType(site, 'text');
  return data[texts.find((name) => name === 'title' || name === 'name') ?? texts[0]] as string | undefined;
}

/** What a field's rule and its values depend on. Its constraints can change under the same rule. */
export function formOf(field: Field): string {
  const inner = isGroup(field) ? Object.entries(field.fields).map(([name, each]) => [name, formOf(each)]) : undefined;
  return digestOf([isGroup(field) ? Object.fromEntries(inner!) : field.type, field.many ?? false]);
}

/** Whether the wrapper was made for this field as the site now has it. */
export function knowsField(wrapper: Wrapper, site: Site, name: string): boolean {
  const [own, wanted]: (Field | undefined)[] = [wrapper.fields, site.fields].map((fields) =>
    Object.hasOwn(fields, name) ? fields[name] : undefined,
  );
  return own !== undefined && wanted !== undefined && formOf(own) === formOf(wanted);
}

/** The fields that the topic gained, or changed the type of, after the wrapper was made. */
export const newFields = (wrapper: Wrapper, site: Site): string[] =>
  Object.keys(site.fields).filter((name) => !knowsField(wrapper, site, name));

/** The fields that the wrapper still reads, though the topic has dropped them or changed their type. */
export const obsoleteFields = (wrapper: Wrapper, site: Site): string[] =>
  Object.keys(wrapper.fields).filter((name) => !knowsField(wrapper, site, name));

/** The wrapper under the site's present settings, key and constraints, none of which needs new rules. */
export function configured(wrapper: Wrapper, site: Site): Wrapper {
  const known = (name: string): boolean => knowsField(wrapper, site, name);
  const key = keyFields(site);
  const fields = { ...wrapper.fields, ...pickFields(site.fields, known) };
  const settings = site.ignored.length > 0 ? { ...site.settings, ignore: site.ignored } : site.settings;
  return { ...wrapper, fields, key: key.every(known) ? key : wrapper.key, settings };
}

export async function readSiteWrapper(redis: RedisClient, site: Site, version?: number): Promise<Wrapper | undefined> {
  const wrapper = version === undefined ? undefined : await readVersionWrapper(redis, site, version);
  return wrapper && configured(wrapper, site);
}
