import type { Command } from 'commander';
import { type PageOptions, PAGES_HELP, withPageOptions } from './page-options.js';
import type { ProposalOptions } from './proposal.js';

async function run(path: string, names: string[], options: PageOptions & ProposalOptions): Promise<void> {
  const { loadWrapper, refuseToOverwrite } = await import('./wrapper-file.js');
  const { loadPages } = await import('./pages.js');
  const { repair } = await import('../src/engine/repair.js');
  const { concludeProposal } = await import('./proposal.js');

  refuseToOverwrite(options.out, [...names, options.settings]);
  const wrapper = await loadWrapper(path, options);
  const pages = await loadPages(names, options, wrapper.settings.limits);
  await concludeProposal(repair(wrapper, pages), pages, [path], options);
}

export function registerRepair(program: Command): void {
  const command = program
    .command('repair')
    .description('learn a new wrapper for a redesigned site, with no examples')
    .argument('<wrapper>', 'the wrapper that broke')
    .argument('<page...>', `${PAGES_HELP}; several give better evidence`)
    .requiredOption('-o, --out <wrapper>', 'the file to write')
    .option('--json', 'print the outcome and its evidence as JSON');
  withPageOptions(command).action(run);
}
