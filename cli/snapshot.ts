import type { Command } from 'commander';
import { withConfigOption, withOperations, type ConfigOption } from './daemon-access.js';
import { counted, tell } from './terminal.js';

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
