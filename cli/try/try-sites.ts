import { setMaxListeners } from 'node:events';
import { detailOf, siteOf, type Site } from '../../jobs/site.js';
import { loadConfig } from '../../src/config/load.js';
import { redactor } from '../../src/config/redact.js';
import type { Config } from '../../src/config/schema.js';
import { openNetwork } from '../../src/crawl/network.js';
import { InputError } from '../../src/engine/page/input-error.js';
import type { RecordText } from '../../src/engine/values/fields.js';
import { createProblemCount, fillTable, recordsTable } from '../preview.js';
import { counted, print, tell } from '../terminal.js';
import { compareWithOwn, ownRecords } from './against.js';
import { tryDetails, tryLists, type Trial, type TrialContext } from './trial.js';
import { isSiteProblem, teacherOf } from './wrappers.js';

export interface TryOptions {
  config: string;
  maxPages: number;
  against?: string;
}

const SITES_AT_A_TIME = 8;
const SHOWN_RECORDS = 3;
const BAR_WIDTH = 24;

function sitesOf({ sites, topics }: Config): Site[] {
  return Object.entries(sites).map(([name, settings]) =>
    siteOf(name, { settings, source: 'file' }, { settings: topics[settings.topic], source: 'file' }),
  );
}

function choose(sites: Site[], names: string[], file: string): Site[] {
  const unknown = names.find((name) => !sites.some((site) => site.name === name));
  if (unknown !== undefined) {
    throw new InputError(
      'site-not-found',
      `${file} has no site "${unknown}". It has: ${sites.map(({ name }) => name).join(', ')}.`,
    );
  }
  if (sites.length === 0) throw new InputError('site-not-found', `${file} has no sites to try.`);
  return sites.filter(({ name }) => names.length === 0 || names.includes(name));
}

const passes = ({ verdict: { status }, site, doubts, failures }: Trial): boolean =>
  (status === 'healthy' || status === 'drifting' || (status === 'empty' && site.config.allowEmpty)) &&
  doubts.length === 0 &&
  (failures.length === 0 || site.list !== undefined);

function trialText({ site, verdict, pages, isWhole, records, origin, wrapper, doubts, failures }: Trial): string {
  const problems = createProblemCount();
  problems.add(records);
  const how = origin === 'examples' ? 'learned from its examples' : "adapted from the topic's other sites";
  const extent = `${counted(records.length, 'record')} on ${isWhole ? '' : 'a sample of '}${counted(pages, 'page')}`;
  const messages = [...verdict.reasons, ...wrapper.notes].map(({ message }) => message);
  const remarks = [...messages, ...doubts, ...failures, ...problems.lines()].map((remark) => `  ${remark}`);
  const tables =
    records.length > 0 ? [recordsTable(site.fields, records, SHOWN_RECORDS), fillTable(site.fields, records)] : [];
  return [[`${site.name}: ${verdict.status}. ${extent}, ${how}.`, ...remarks].join('\n'), ...tables].join('\n\n');
}

async function trySite(
  site: Site,
  context: TrialContext,
  own?: RecordText[],
): Promise<{ isFine: boolean; text: string }> {
  const parts: string[] = [];
  try {
    const lists = await tryLists(site, context);
    parts.push(trialText(lists));
    const details = await tryDetails(lists, context);
    if (details) parts.push(trialText(details));
    const comparison = own && compareWithOwn(own, lists, details);
    if (comparison) parts.push(comparison.text);
    return {
      isFine: passes(lists) && (!details || passes(details)) && (comparison?.agrees ?? true),
      text: parts.join('\n\n'),
    };
  } catch (error) {
    if (!isSiteProblem(error)) throw error;
    const name = parts.length > 0 ? detailOf(site)?.name : site.name;
    return { isFine: false, text: [...parts, `${name}: failed. ${error.message}`].join('\n\n') };
  }
}

/** One line that is redrawn, on a terminal only. */
function progressBar(sites: number, pagesEach: number): { draw(pages: number[], done: number): void; clear(): void } {
  const write = (text: string): unknown => process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`);
  return {
    draw(pages, done) {
      const share = pages.reduce((sum, count) => sum + Math.min(count / pagesEach, 1), 0) / sites;
      write(
        `[${'#'.repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, '-')}] ${done} of ${counted(sites, 'site')}`,
      );
    },
    clear: () => void write(''),
  };
}

/** Returns whether every site passed. Nothing is stored, and no Redis is used. */
export async function trySites(names: string[], options: TryOptions, signal: AbortSignal): Promise<boolean> {
  const config = loadConfig(options.config);
  const all = sitesOf(config);
  const sites = choose(all, names, options.config);
  const owns = sites.map((site) => (options.against ? ownRecords(options.against, site) : undefined));
  const network = openNetwork();
  setMaxListeners(0, signal);
  const teach = teacherOf(
    all.flatMap((site) => [site, detailOf(site) ?? []].flat()),
    { network, signal },
  );
  const bar = progressBar(sites.length, options.maxPages);
  const pages = sites.map(() => 0);
  const failing: string[] = [];
  const waiting = sites.entries();
  let done = 0;

  async function work(): Promise<void> {
    for (const [at, site] of waiting) {
      bar.draw(pages, done);
      const onPage = (): void => bar.draw(pages.fill(pages[at] + 1, at, at + 1), done);
      const { isFine, text } = await trySite(
        site,
        { network, signal, teach, maxPages: options.maxPages, onPage },
        owns[at],
      );
      [pages[at], done] = [options.maxPages, done + 1];
      if (!isFine) failing.push(site.name);
      bar.clear();
      print(`${redactor(config.secrets)(text)}\n`);
    }
  }

  try {
    await Promise.all(Array.from({ length: SITES_AT_A_TIME }, work));
  } finally {
    bar.clear();
    await network.close();
  }
  const attention = failing.length > 0 ? ` Look at: ${failing.join(', ')}.` : '';
  tell(
    `${sites.length - failing.length} of ${counted(sites.length, 'site')} passed.${attention} Nothing was published.`,
  );
  return failing.length === 0;
}
