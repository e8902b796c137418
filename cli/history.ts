import type { Command } from 'commander';
import type { Change } from '../src/changes/change.js';
import type { Operations } from '../jobs/operations/operations.js';
import { InputError } from '../src/engine/page/input-error.js';
import { changeText } from './change-text.js';
import { daemonCommand, emitJson, withOperations, type DaemonOptions } from './daemon-access.js';
import { valueText } from './daemon-text.js';
import { print } from './terminal.js';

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
