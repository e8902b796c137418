import type { Command } from 'commander';
import { type PageOptions, PAGES_HELP, repeatable, withPageOptions } from './page-options.js';
import type { ProposalOptions } from './proposal.js';

async function run(names: string[], options: PageOptions & ProposalOptions & { from: string[] }): Promise<void> {
  const { loadWrapper, refuseToOverwrite } = await import('./wrapper-file.js');
  const { readSettings } = await import('./settings-file.js');
  const { loadPages } = await import('./pages.js');
  const { adapt } = await import('../src/engine/adapt.js');
  const { concludeProposal } = await import('./proposal.js');

  refuseToOverwrite(options.out, [...names, ...options.from, options.settings]);
  const wrappers = await Promise.all(options.from.map((path) => loadWrapper(path)));
  const settings = await readSettings(options, wrappers[0].fields);
  const pages = await loadPages(names, options, settings.limits);
  await concludeProposal(adapt(wrappers, pages, settings), pages, options.from, options);
}

export function registerAdapt(program: Command): void {
  const command = program
    .command('adapt')
    .description('learn a wrapper for a new site from other sites of its topic, with no examples')
    .argument('<page...>', `${PAGES_HELP}; several give better evidence`)
    .requiredOption('--from <wrapper>', 'the wrapper of another site; repeat it for more', repeatable)
    .requiredOption('-o, --out <wrapper>', 'the file to write')
    .option('--json', 'print the outcome and its evidence as JSON');
  withPageOptions(command).action(run);
}
