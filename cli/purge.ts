import type { Command } from 'commander';
import { withConfigOption, withOperations, type ConfigOption } from './daemon-access.js';
import { counted, tell } from './terminal.js';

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
