import { Option, type Command } from 'commander';
import { withConfigOption, withOperations, type ConfigOption } from './daemon-access.js';
import { emit } from './terminal.js';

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
