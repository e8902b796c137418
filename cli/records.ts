import { Option, type Command } from 'commander';
import type { Operations } from '../jobs/operations/operations.js';
import type { Change } from '../src/changes/change.js';
import { InputError } from '../src/engine/page/input-error.js';
import {
  daemonCommand,
  emitJson,
  wholeNumber,
  withConfigOption,
  withOperations,
  type ConfigOption,
  type DaemonOptions,
} from './daemon-access.js';
import { changeText, valueText } from './daemon-text.js';
import { counted, emit, print, tell } from './terminal.js';

interface TailOptions extends DaemonOptions {
  lines: number;
  site?: string;
  follow: boolean;
}

export function registerTail(program: Command): void {
  daemonCommand(program, 'tail', "show a topic's last changes, and new ones as they come")
    .argument('<topic>')
    .option('-n, --lines <count>', "how many of the topic's past entries to begin with", wholeNumber, 10)
    .option('--site <site>', "show only this site's")
    .option('--no-follow', 'stop after the past entries')
    .action((topic: string, options: TailOptions) =>
      withOperations(options, async (operations, context) => {
        const { requireTopic } = await import('../jobs/operations/topics.js');
        const { tailChanges } = await import('../src/store/entries.js');
        await requireTopic(context, topic);
        if (options.site) await operations.site(options.site);
        const stop = new AbortController();
        for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());
        if (!options.follow) stop.abort();
        for await (const change of tailChanges(context.redis, topic, options.lines, stop.signal)) {
          if (options.site && change.site !== options.site) continue;
          if (options.json) await emitJson(change);
          else print(changeText(change));
        }
      }),
    );
}

export function registerExport(program: Command): void {
  withConfigOption(program.command('export').description("print a topic's present records"))
    .argument('<topic>')
    .option('--site <site>', "only this site's; needed for a shadow or removed site")
    .addOption(new Option('--format <format>').choices(['jsonl', 'csv']).default('jsonl'))
    .option('--seen', 'add to CSV the column _seen: when each record was last seen')
    .action((topic: string, options: ConfigOption & { site?: string; seen?: boolean; format: 'jsonl' | 'csv' }) =>
      withOperations(options, async (operations) => {
        for await (const text of await operations.export(topic, options)) await emit(text);
      }),
    );
}

const SHOWN_MATCHES = 10;

async function historyOf(operations: Operations, site: string, record: string): Promise<Change[]> {
  try {
    return await operations.history(site, record);
  } catch (error) {
    if (!(error instanceof InputError) || error.code !== 'record-not-found') throw error;
  }
  const { items } = await operations.records(site, { search: record, limit: SHOWN_MATCHES });
  const exact = items.filter(({ data }) => Object.values(data).includes(record));
  const matches = exact.length > 0 ? exact : items;
  if (matches.length === 1) return operations.history(site, matches[0].key);
  if (matches.length === 0)
    throw new InputError('record-not-found', `No record of ${site} has the key or the text "${record}".`);
  const lines = matches.map(({ key, data }) => `  ${key}  ${Object.values(data).map(valueText).join('  ')}`);
  throw new InputError(
    'ambiguous-record',
    [`Several records hold "${record}". Give the key of one:`, ...lines].join('\n'),
  );
}

export function registerHistory(program: Command): void {
  daemonCommand(program, 'history', 'show how one record has changed')
    .argument('<site>')
    .argument('<record>', 'its key, or a text that only this record holds')
    .action((site: string, record: string, options: DaemonOptions) =>
      withOperations(options, async (operations) => {
        for (const change of await historyOf(operations, site, record)) {
          if (options.json) await emitJson(change);
          else print(changeText(change));
        }
      }),
    );
}

export function registerSnapshot(program: Command): void {
  withConfigOption(program.command('snapshot').description("replay a topic's present records into its stream"))
    .argument('<topic>')
    .option('--site <site>', "only this site's")
    .action((topic: string, options: ConfigOption & { site?: string }) =>
      withOperations(options, async (operations) => {
        const { records, sites } = await operations.snapshot(topic, options.site);
        tell(`Replayed ${counted(records, 'record')} of ${counted(sites, 'site')}.`);
      }),
    );
}

export function registerPurge(program: Command): void {
  withConfigOption(program.command('purge'))
    .summary('delete all that is stored of a removed site')
    .description(
      "Publish `removed` for each of a removed site's records, and delete them with its wrappers and history.",
    )
    .argument('<site>', 'a site that is no longer in the configuration')
    .action((site: string, options: ConfigOption) =>
      withOperations(options, async (operations) => {
        const { records } = await operations.purgeSite(site);
        tell(`Purged ${site} and its ${counted(records, 'record')}.`);
      }),
    );
}
