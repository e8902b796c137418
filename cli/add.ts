import type { Command } from 'commander';
import type { AddOptions } from './add-sites.js';
import { withConfigOption } from './daemon-access.js';
import { EXIT_FAILURE } from './terminal.js';

export function registerAdd(program: Command): void {
  withConfigOption(program.command('add'))
    .summary('start watching shops by their addresses')
    .description('Look at each address and add it as a site. A running daemon harvests it at once.')
    .argument('<url...>', "a shop's home page, a list of products or a product's own page, or a file of such addresses")
    .option('--name <name>', "the site's name (default: the shop's)")
    .option('--topic <topic>', 'the topic', 'products')
    .option('--schedule <cron>', 'when to harvest it (default: every hour)')
    .action(async (urls: string[], options: AddOptions) => {
      const { addSites } = await import('./add-sites.js');
      if (!(await addSites(urls, options))) process.exitCode = EXIT_FAILURE;
    });
}
