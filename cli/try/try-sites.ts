import { setMaxListeners } from 'node:events';
import { openEnginePool } from '../../jobs/engine-pool.js';
import { requireAddress } from '../../jobs/operations/look-at.js';
import { withShops } from '../../jobs/shops.js';
import { detailOf, publishedName, siteOf, type Site } from '../../jobs/site.js';
import { PRODUCTS } from '../../src/config/built-in-topic.js';
import { loadConfig } from '../../src/config/load.js';
import { redactedJson, redactor } from '../../src/config/redact.js';
import type { Config } from '../../src/config/schema.js';
import { siteSchema } from '../../src/config/site-schema.js';
import { openNetwork } from '../../src/crawl/network.js';
import { InputError } from '../../src/engine/page/input-error.js';
import type { RecordText } from '../../src/engine/values/fields.js';
import { withListed } from '../addresses.js';
import { createProblemCount, fillTable, productsTable, recordsTable } from '../preview.js';
import { counted, emit, print, tell } from '../terminal.js';
import { compareWithOwn, ownRecords } from './against.js';
import { tryDetails, tryLists, withDetails, type Outcome, type Trial, type TrialContext } from './trial.js';
import { tryFile } from './try-file.js';
import { isSiteProblem, teacherOf } from './wrappers.js';

export interface TryOptions {
  config: string;
  maxPages: number;
  against?: string;
  json?: boolean;
}

const SITES_AT_A_TIME = 8;
const SHOWN_RECORDS = 3;
const SHOWN_PRODUCTS = 20;
const BAR_WIDTH = 24;
const ORIGINS = {
  examples: 'learned from its examples',
  adapt: "adapted from the topic's other sites",
  discover: 'found with no examples',
};

function sitesOf({ sites, topics }: Config): Site[] {
  const entries = withShops(
    new Map(Object.entries(sites).map(([name, settings]) => [name, { settings, source: 'file' }])),
  );
  return [...entries].flatMap(([name, entry]) =>
    entry.settings.start.length > 0 || entry.settings.file
      ? siteOf(name, entry, { settings: topics[entry.settings.topic], source: 'file' })
      : [],
  );
}

/** A site's name holds neither of these. */
const isAddress = (text: string): boolean => /[./]/.test(text);

/** Each is a site of the built-in topic. Whoever types an address may reach it, wherever it is. */
function sitesAt(addresses: string[]): Site[] {
  return addresses.map(requireAddress).map((url) => {
    const settings = siteSchema.parse({ start: url, allowPrivateNetwork: true });
    return siteOf(url, { settings, source: 'file' }, { settings: PRODUCTS, source: 'file' });
  });
}

function choose(sites: Site[], names: string[], file: string): Site[] {
  if (sites.length === 0) {
    const advice = 'Give an address to try. `rewrap status` lists the sites that were added by theirs.';
    throw new InputError('site-not-found', `${file} has no sites. ${advice}`);
  }
  const known = [...new Set(sites.map(publishedName))];
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new InputError('site-not-found', `${file} has no site "${unknown}". It has: ${known.join(', ')}.`);
  }
  return sites.filter((site) => names.length === 0 || names.includes(publishedName(site)));
}

const passes = ({ verdict: { status }, site, doubts, failures }: Trial): boolean =>
  (status === 'healthy' || status === 'drifting' || (status === 'empty' && site.config.allowEmpty)) &&
  doubts.length === 0 &&
  (failures.length === 0 || site.list !== undefined);

function trialText(trial: Trial): string {
  const { site, verdict, pages, isWhole, records, origin, wrapper, doubts, failures } = trial;
  const problems = createProblemCount();
  problems.add(records);
  const extent = `${counted(records.length, 'record')} on ${isWhole ? '' : 'a sample of '}${counted(pages, 'page')}`;
  const messages = [...verdict.reasons, ...wrapper.notes].map(({ message }) => message);
  const remarks = [...trial.remarks, ...messages, ...doubts, ...failures, ...problems.lines()].map(
    (remark) => `  ${remark}`,
  );
  const tables =
    origin === 'discover'
      ? [productsTable(site.fields, records, process.stdout.isTTY ? SHOWN_PRODUCTS : Infinity)]
      : [recordsTable(site.fields, records, SHOWN_RECORDS), fillTable(site.fields, records)];
  return [
    [`${site.name}: ${verdict.status}. ${extent}, ${ORIGINS[origin]}.`, ...remarks].join('\n'),
    ...(records.length > 0 ? tables : []),
  ].join('\n\n');
}

async function trySite(site: Site, context: TrialContext, own?: RecordText[]): Promise<Outcome> {
  const parts: string[] = [];
  try {
    if (site.config.file) return tryFile(site, site.config.file);
    const lists = await tryLists(site, context);
    parts.push(trialText(lists));
    const details = await tryDetails(lists, context);
    if (details) parts.push(trialText(details));
    const comparison = own && compareWithOwn(own, lists, details);
    if (comparison) parts.push(comparison.text);
    return {
      isFine: passes(lists) && (!details || passes(details)) && (comparison?.agrees ?? true),
      text: parts.join('\n\n'),
      records: withDetails(lists, details),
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
  const addresses = withListed(names.filter(isAddress));
  const configured = names.filter((name) => !isAddress(name));
  const config = addresses.length === 0 || configured.length > 0 ? loadConfig(options.config) : undefined;
  config?.warnings.forEach((warning) => tell(warning));
  const all = config ? sitesOf(config) : [];
  const sites = [...(config ? choose(all, configured, options.config) : []), ...sitesAt(addresses)];
  const redact = redactor(config?.secrets ?? {});
  const owns = sites.map((site) => (options.against ? ownRecords(options.against, site) : undefined));
  const [network, engine] = [openNetwork(), openEnginePool(signal)];
  setMaxListeners(0, signal);
  const teach = teacherOf(
    all.flatMap((site) => [site, detailOf(site) ?? []].flat()),
    { network, engine, stop: signal },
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
      const {
        isFine,
        text,
        records = [],
      } = await trySite(site, { network, signal, teach, maxPages: options.maxPages, onPage }, owns[at]);
      [pages[at], done] = [options.maxPages, done + 1];
      if (!isFine) failing.push(site.name);
      bar.clear();
      if (!options.json) print(`${redact(text)}\n`);
      else {
        tell(redact(text.split('\n\n')[0]));
        for (const { url, data } of records)
          await emit(`${redactedJson({ site: publishedName(site), url, data }, redact)}\n`);
      }
    }
  }

  try {
    await Promise.all(Array.from({ length: SITES_AT_A_TIME }, work));
  } finally {
    bar.clear();
    await Promise.all([network.close(), engine.close()]);
  }
  const attention = failing.length > 0 ? ` Look at: ${failing.join(', ')}.` : '';
  tell(
    `${sites.length - failing.length} of ${counted(sites.length, 'site')} passed.${attention} Nothing was published.`,
  );
  return failing.length === 0;
}
