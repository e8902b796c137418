import { basename, dirname, extname, relative, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { InputError } from '../engine/page/input-error.js';
import { suggest } from './building-blocks.js';
import type { Path, Problem } from './consistency.js';
import { interpret, isMapping } from './interpret.js';
import { readSource, type Source } from './source.js';

/** A file and those it includes, as one. */
export interface Joined {
  data: Record<string, unknown>;
  secrets: Record<string, string>;
  /** The folder from which a site's relative paths start. */
  folderOf(site: string): string;
  /** The problem in words, after its file and line. */
  locate(problem: Problem): string;
  /** Throws one error that places each problem in its file. */
  refuseIfAny(problems: Problem[]): void;
}

const INCLUDED_SECTIONS = ['topics', 'sites'];
const SITE_KEYS = ['start', 'urls', 'topic'];
const MOST_PROBLEMS_SHOWN = 10;
/** A bad value is quoted in its message, unless it stands under one of these. */
const SECRET_KEYS = new Set<PropertyKey>([
  'redis',
  'token',
  'secret',
  'url',
  'headers',
  'cookies',
  'auth',
  'proxy',
  'login',
]);

export function joinSources(main: Source, folder: string, environment: NodeJS.ProcessEnv): Joined {
  const origins = new Map<string, { source: Source; folder: string }>();
  const secrets: Record<string, string> = {};

  function read(source: Source): Record<string, unknown> {
    const { data, problems, secrets: found } = interpret(source.data, environment);
    if (!isMapping(data)) problems.push({ path: [], message: 'must hold keys such as `topics:` and `sites:`' });
    refuse(problems.map((problem) => describe(source, problem)));
    Object.assign(secrets, found);
    return data as Record<string, unknown>;
  }

  const data = read(main);
  for (const file of includedFiles(main, data.include, folder)) {
    const source = asSections(readSource(relative('.', resolve(folder, file))));
    for (const [section, entries] of Object.entries(read(source))) {
      const complain = (message: string, ...path: Path): void =>
        refuse([describe(source, { path: [section, ...path], message })]);
      if (!INCLUDED_SECTIONS.includes(section)) {
        complain(
          `an included file holds topics and sites, or the keys of one site. ${suggest(section, INCLUDED_SECTIONS)}`,
        );
      }
      const known = (data[section] ??= {});
      if (!isMapping(entries) || !isMapping(known)) complain('must be a set of keys');
      for (const [name, entry] of Object.entries(entries as object)) {
        if (Object.hasOwn(known as object, name)) {
          complain(
            `is also defined at ${(origins.get(`${section}.${name}`)?.source ?? main).place([section, name]).where}`,
            name,
          );
        }
        Object.assign(known as object, { [name]: entry });
        origins.set(`${section}.${name}`, { source, folder: dirname(resolve(folder, file)) });
      }
    }
  }

  function locate({ path, message }: Problem): string {
    const source = origins.get(path.slice(0, 2).join('.'))?.source ?? main;
    // What a site only inherits is to be put right where it was written, and is said once for all sites.
    const setting = path[0] === 'sites' ? path.slice(2) : [];
    const stepsIn = (from: Source, parent: Path): number =>
      Math.max(0, from.place([...parent, ...setting]).depth - parent.length);
    const parent = [['defaults'], []].find((each) => stepsIn(main, each) > stepsIn(source, path.slice(0, 2)));
    const inherited = parent && [...parent, ...setting];
    return inherited ? describe(main, { path: inherited, message }) : describe(source, { path, message });
  }

  return {
    data,
    secrets,
    locate,
    folderOf: (site) => origins.get(`sites.${site}`)?.folder ?? folder,
    refuseIfAny: (problems) => refuse(problems.map(locate)),
  };
}

function includedFiles(main: Source, include: unknown, folder: string): string[] {
  const patterns = [include]
    .flat()
    .filter((pattern): pattern is string => typeof pattern === 'string' && pattern !== '');
  const files = patterns.flatMap((pattern) => {
    const found = globSync(pattern, { cwd: folder, expandDirectories: false }).sort();
    // A folder that is not mounted must not read as "all those sites were removed".
    if (found.length === 0) refuse([describe(main, { path: ['include'], message: `no file matches ${pattern}` })]);
    return found;
  });
  return [...new Set(files)].filter((file) => relative(folder, resolve(folder, file)) !== basename(main.name));
}

/** A file with the keys of one site is that site, named after the file. */
function asSections(source: Source): Source {
  if (!isMapping(source.data) || !SITE_KEYS.some((key) => key in (source.data as object))) return source;
  return {
    name: source.name,
    data: { sites: { [basename(source.name, extname(source.name))]: source.data } },
    place(path) {
      const place = source.place(path.slice(2));
      return { ...place, depth: place.depth + 2 };
    },
  };
}

function describe(source: Source, { path, message }: Problem): string {
  const { where, written } = source.place(path);
  const key = path
    .map((step, at) => (typeof step === 'number' ? `[${step}]` : `${at ? '.' : ''}${String(step)}`))
    .join('');
  const showValue = written && message.startsWith('must') && !path.some((step) => SECRET_KEYS.has(step));
  return `${where}: ${key && `${key}: `}${message}${showValue ? `, not "${written}"` : ''}`;
}

function refuse(lines: string[]): void {
  const distinct = [...new Set(lines)];
  if (distinct.length === 0) return;
  const hidden = distinct.splice(MOST_PROBLEMS_SHOWN).length;
  throw new InputError('bad-config', [...distinct, ...(hidden ? [`and ${hidden} more`] : [])].join('\n'));
}
