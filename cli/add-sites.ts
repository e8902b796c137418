import { existsSync } from 'node:fs';
import type { Context } from '../jobs/context.js';
import { nameFor, requireAddress, watcherOf, type Look } from '../jobs/operations/look-at.js';
import type { Operations } from '../jobs/operations/operations.js';
import { checkName } from '../jobs/operations/validation.js';
import { extract } from '../src/engine/extract.js';
import { InputError } from '../src/engine/page/input-error.js';
import { objectionsIn } from '../src/engine/trust/proposal.js';
import { siteRegister } from '../src/store/registry.js';
import { withListed } from './addresses.js';
import { withOperations, type ConfigOption } from './daemon-access.js';
import { writeFirstConfig } from './init.js';
import { productsTable } from './preview.js';
import { print, tell } from './terminal.js';

export interface AddOptions extends ConfigOption {
  name?: string;
  topic: string;
  schedule?: string;
}

const SHOWN_PRODUCTS = 5;
/** Each may start a browser. */
const SHOPS_AT_A_TIME = 4;
/** Product pages of any shop gather in one site, unless they are given a name. */
const PRODUCT_PAGES = 'pages';

/** Stores what was found at an address, and says what became of it. */
async function watch(
  operations: Operations,
  context: Context,
  url: string,
  look: Look,
  options: AddOptions,
): Promise<string> {
  const { topic, schedule } = options;
  const { urls, start = [] } = look.settings;
  const entries = await siteRegister.readAll(context.redis);
  const watcher = watcherOf(entries, urls ?? start, topic);
  if (watcher) return `${watcher} watches ${url} already.`;

  const gathering = options.name ?? (topic === 'products' ? PRODUCT_PAGES : `${topic}-${PRODUCT_PAGES}`);
  const { given, removed } = entries.get(gathering) ?? {};
  if (urls && given?.urls && !removed && given.topic === topic) {
    await operations.changeSite(gathering, { urls: [...given.urls, ...urls], schedule });
    return `Added ${url} to ${gathering}.`;
  }
  const taken = new Set([...entries.keys(), ...Object.keys(context.config().sites)]);
  const name = options.name ?? (urls && !taken.has(gathering) ? gathering : nameFor(url, taken));
  // Each shop of a list finds out for itself whether it needs a browser.
  await operations.createSite({ name, topic, ...(schedule && { schedule }), ...(urls ? { urls } : look.settings) });
  return `Added ${url} as ${name}.`;
}

async function addSite(
  operations: Operations,
  context: Context,
  url: string,
  look: Look,
  options: AddOptions,
): Promise<void> {
  const { wrapper, trusted, evidence } = look.proposal;
  const objections = objectionsIn(evidence);
  if (!wrapper)
    throw new InputError(
      'no-records',
      [...objections, ...look.remarks, 'Teach it in the dashboard, or give it examples in the file.'].join(' '),
    );
  const doubts = trusted ? [] : ['It publishes once you have approved it with `rewrap review`.', ...objections];
  const lines = [await watch(operations, context, url, look, options), ...look.remarks, ...doubts];
  const records = look.pages.flatMap((page) => extract(wrapper, page));
  print(`${lines.join('\n  ')}\n\n${productsTable(wrapper.fields, records, SHOWN_PRODUCTS)}\n`);
}

/** Returns whether every address was added. One that fails does not stop the others. */
export async function addSites(typed: string[], options: AddOptions): Promise<boolean> {
  const { topic, schedule } = options;
  const urls = withListed(typed);
  if (options.name !== undefined) checkName(options.name, 'name');
  if (urls.length === 1) requireAddress(urls[0]);
  if (!existsSync(options.config)) {
    await writeFirstConfig(options.config);
    tell(`Wrote ${options.config}.`);
  }
  let failures = 0;
  await withOperations(options, async (operations, context) => {
    const lookAt = (url: string): Promise<Look> => operations.look({ url, topic, ...(schedule && { schedule }) });
    for (let from = 0; from < urls.length; from += SHOPS_AT_A_TIME) {
      const batch = urls.slice(from, from + SHOPS_AT_A_TIME);
      // They are stored one by one, since each takes a name that the next must not.
      for (const [at, look] of (await Promise.allSettled(batch.map(lookAt))).entries()) {
        try {
          if (look.status === 'rejected') throw look.reason;
          await addSite(operations, context, requireAddress(batch[at]), look.value, options);
        } catch (error) {
          if (!(error instanceof InputError)) throw error;
          failures++;
          tell(`${batch[at]} was not added. ${error.message}`);
        }
      }
    }
    if (failures < urls.length && !(await context.queues.hasWorkers()))
      tell('No daemon is running. `rewrap start` begins the harvests.');
  });
  return failures === 0;
}
