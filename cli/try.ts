import type { Command } from 'commander';
import { InputError } from '../src/engine/page/input-error.js';
import { wholeNumber, withConfigOption } from './daemon-access.js';
import { EXIT_FAILURE } from './terminal.js';
import type { TryOptions } from './try/try-sites.js';

async function run(names: string[], options: TryOptions): Promise<void> {
  if (options.maxPages === 0) throw new InputError('bad-option', '--max-pages must be 1 or more.');
  // A running crawler listens for SIGINT, which takes away its usual effect.
  const stop = new AbortController();
  process.once('SIGINT', () => stop.abort(new Error('Interrupted.')));
  const { trySites } = await import('./try/try-sites.js');
  if (!(await trySites(names, options, stop.signal))) process.exitCode = EXIT_FAILURE;
}

export function registerTry(program: Command): void {
  withConfigOption(program.command('try'))
    .summary("show a shop's products, or a sample of each site, and publish nothing")
    .description(
      'Show the products at an address, or learn each site of the configuration, crawl a sample, and print its verdict and fill rates. It needs no Redis, and publishes nothing.',
    )
    .argument('[site...]', 'addresses, a file of them, or the sites to try (default: all)')
    .option('--max-pages <count>', 'list pages a site', wholeNumber, 20)
    .option('--against <file>', 'your own records, in CSV, JSON or YAML; a "site" column says whose they are')
    .option('--json', 'print the records, one to a line, and all else on standard error')
    .action(run);
}
