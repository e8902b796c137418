import { fieldOf } from '../changes/record-key.js';
import { isGroup, type Field, type Fields } from '../engine/values/fields.js';
import { suggest } from './building-blocks.js';
import type { WrittenSite } from './file-schema.js';
import { isLoopback, listenAddress, type Config } from './schema.js';
import { LIST_SETTINGS } from './site-schema.js';
import type { Topic, WatchRule } from './topic-schema.js';

export type Path = PropertyKey[];

export interface Problem {
  path: Path;
  message: string;
}

export const under = (prefix: Path, problems: Problem[]): Problem[] =>
  problems.map(({ path, message }) => ({ path: [...prefix, ...path], message }));

const problemIf = (wrong: unknown, path: Path, message: string): Problem[] => (wrong ? [{ path, message }] : []);
const typeOf = (field: Field): string => (isGroup(field) ? 'group' : field.type);

function unknown(what: string, names: string[], known: object, pathOf: (name: string, at: number) => Path): Problem[] {
  return names.flatMap((name, at) =>
    problemIf(
      !Object.hasOwn(known, name),
      pathOf(name, at),
      `unknown ${what} "${name}". ${suggest(name, Object.keys(known))}`,
    ),
  );
}

const unknownFields = (names: string[] | undefined, fields: Fields, ...path: Path): Problem[] =>
  unknown('field', names ?? [], fields, (_, at) => [...path, at]);

/** What no schema of one part can see: names that refer to nothing, and settings that contradict each other. */
export function configProblems({
  listen,
  token,
  topics,
  sites,
  channels,
  routes = [],
}: Omit<Config, 'sites' | 'secrets' | 'warnings'> & { sites: Record<string, WrittenSite> }): Problem[] {
  return [
    ...problemIf(
      !token && !isLoopback(listenAddress(listen).host),
      ['listen'],
      'lets other machines in, so it needs a `token`',
    ),
    ...Object.entries(topics).flatMap(([name, topic]) => under(['topics', name], topicProblems(topic))),
    ...Object.entries(sites).flatMap(([name, site]) => under(['sites', name], siteProblems(site, topics))),
    ...routes.flatMap((route, index) =>
      unknown('channel', route.channels, channels, (_, at) => ['routes', index, 'channels', at]),
    ),
  ];
}

export function topicProblems({ fields, key, ignore, watch = [], compare = {} }: Topic): Problem[] {
  return [
    ...under(['fields'], fieldProblems(fields)),
    ...unknownFields(key, fields, 'key'),
    ...unknownFields(ignore, fields, 'ignore'),
    ...watch.flatMap((rule, at) => under(['watch', at], watchProblems(rule, fields))),
    ...under(['compare'], compareProblems(compare, fields)),
  ];
}

function fieldProblems(fields: Fields): Problem[] {
  return Object.entries(fields).flatMap(([name, field]) => {
    if (isGroup(field)) return under([name, 'fields'], fieldProblems(field.fields));
    const { type, values, min = -Infinity, max = Infinity, minLength = 0, maxLength = Infinity } = field;
    return [
      ...problemIf(values && type !== 'choice', [name, 'values'], 'only a choice has values'),
      ...problemIf(min > max, [name, 'min'], 'is greater than max'),
      ...problemIf(minLength > maxLength, [name, 'minLength'], 'is greater than maxLength'),
    ];
  });
}

function compareProblems({ staleAfter: _, ...roles }: NonNullable<Topic['compare']>, fields: Fields): Problem[] {
  return Object.entries(roles).flatMap(([role, name]) => {
    if (!Object.hasOwn(fields, name)) return unknown('field', [name], fields, () => [role]);
    const types = role === 'price' ? ['price', 'number'] : role === 'url' ? ['url'] : ['text', 'choice', 'number'];
    const fits = !fields[name].many && types.includes(typeOf(fields[name]));
    return problemIf(!fits, [role], `must name a field with one ${types.join(' or ')}`);
  });
}

function watchProblems({ field: name, becomes }: WatchRule, fields: Fields): Problem[] {
  if (name === undefined) return [];
  if (!Object.hasOwn(fields, name)) return unknown('field', [name], fields, () => ['field']);
  const field = fields[name];
  const types = becomes === undefined ? ['price', 'number'] : ['choice', 'text'];
  if (isGroup(field) || field.many || !types.includes(field.type)) {
    return [{ path: ['field'], message: `this rule needs a field with one ${types.join(' or ')}` }];
  }
  if (becomes === undefined || !field.values || field.values.includes(becomes)) return [];
  return [{ path: ['becomes'], message: `unknown value "${becomes}". ${suggest(becomes, field.values)}` }];
}

export function siteProblems(site: WrittenSite, topics: Record<string, Topic>): Problem[] {
  if (!Object.hasOwn(topics, site.topic)) return unknown('topic', [site.topic], topics, () => ['topic']);
  const { fields, key: topicKey } = topics[site.topic];
  const key = site.key?.map(fieldOf);
  const ofTopLevel = (setting: 'overrides' | 'choices'): Problem[] =>
    Object.keys(site[setting] ?? {}).flatMap((name) =>
      unknown('field', [name.split('.')[0]], fields, () => [setting, name]),
    );
  return [
    ...sourceProblems(site),
    ...unknownFields(key, fields, 'key'),
    ...unknownFields(site.ignore, fields, 'ignore'),
    ...ofTopLevel('overrides'),
    ...ofTopLevel('choices'),
    ...(site.detail ? under(['detail'], detailProblems(site.detail, fields, key ?? topicKey)) : []),
  ];
}

function sourceProblems(site: WrittenSite): Problem[] {
  if (site.file) {
    return ([...LIST_SETTINGS, 'urls'] as const).flatMap((setting) =>
      problemIf(Object.keys(site[setting] ?? {}).length > 0, [setting], 'cannot stand beside file. Make two sites'),
    );
  }
  if (!site.urls)
    return problemIf(site.start.length === 0, ['start'], 'is missing. Give a list page, or product pages as urls');
  return LIST_SETTINGS.flatMap((setting) =>
    problemIf(
      Object.keys(site[setting] ?? {}).length > 0,
      [setting],
      'is for list pages, so it cannot stand beside urls. Make two sites',
    ),
  );
}

function detailProblems(detail: NonNullable<WrittenSite['detail']>, fields: Fields, key: string[]): Problem[] {
  const link = Object.hasOwn(fields, detail.link) ? fields[detail.link] : undefined;
  return [
    ...unknown('field', [detail.link], fields, () => ['link']),
    ...problemIf(link && typeOf(link) !== 'url', ['link'], 'must name a field of type url'),
    ...unknownFields(detail.fields, fields, 'fields'),
    ...detail.fields.flatMap((name, at) =>
      problemIf(
        name === detail.link || key.includes(name),
        ['fields', at],
        `"${name}" is the link or part of the key, so it must come from the list`,
      ),
    ),
  ];
}
