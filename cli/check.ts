import type { Command } from 'commander';
import { type PageOptions, PAGES_HELP, withPageOptions } from './page-options.js';
import { counted, emit, EXIT_FAILURE, print, tell } from './terminal.js';

async function run(path: string, names: string[], options: PageOptions & { json?: boolean }): Promise<void> {
  const { loadWrapper } = await import('./wrapper-file.js');
  const { checkPages } = await import('./check-pages.js');
  const { verdictText } = await import('./preview.js');

  const { verdict, records } = await checkPages(await loadWrapper(path, options), names, options);
  tell(`Checked ${counted(records, 'record')} on ${counted(names.length, 'page')}.`);
  if (options.json) await emit(`${JSON.stringify(verdict)}\n`);
  else print(verdictText(verdict));
  if (verdict.status === 'broken') tell('"rewrap repair" with the same arguments and --out can learn the new layout.');
  if (verdict.status !== 'healthy' && verdict.status !== 'drifting') process.exitCode = EXIT_FAILURE;
}

export function registerCheck(program: Command): void {
  const command = program
    .command('check')
    .description('judge whether a wrapper still reads pages rightly')
    .argument('<wrapper>', 'a file that "rewrap learn" wrote')
    .argument('<page...>', PAGES_HELP)
    .option('--json', 'print the verdict as JSON');
  withPageOptions(command).action(run);
}
