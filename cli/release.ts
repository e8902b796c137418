import type { Command } from 'commander';
import { daemonCommand, emitJson, emitRun, withOperations, type DaemonOptions } from './daemon-access.js';
import { runText } from './daemon-text.js';
import { counted, print, tell } from './terminal.js';

export function registerRelease(program: Command): void {
  daemonCommand(program, 'release', 'publish a held run without its check, and take it as the new normal')
    .argument('<site>')
    .argument('[run]', 'default: the newest; older held runs are dropped')
    .action((site: string, id: string | undefined, options: DaemonOptions) =>
      withOperations(options, async (operations) => {
        const run = await operations.release(site, id);
        return options.json ? emitRun(run) : print(runText(run));
      }),
    );

  daemonCommand(program, 'discard', 'drop held runs, so that no repair publishes them')
    .argument('<site>')
    .argument('[run]', 'default: all')
    .action((site: string, id: string | undefined, options: DaemonOptions) =>
      withOperations(options, async (operations) => {
        const ids = await operations.discard(site, id);
        return options.json ? emitJson(ids) : tell(`Discarded ${counted(ids.length, 'run')}: ${ids.join(', ')}.`);
      }),
    );
}
