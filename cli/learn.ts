import type { Command } from 'commander';
import { PAGES_HELP, repeatable, withPageOptions } from './page-options.js';
import type { LearnOptions } from './learn-from-files.js';
import { counted, print, tell } from './terminal.js';

async function run(names: string[], options: LearnOptions & { out: string }): Promise<void> {
  const { learnFromFiles } = await import('./learn-from-files.js');
  const { refuseToOverwrite, saveWrapper } = await import('./wrapper-file.js');
  const { extract } = await import('../src/engine/extract.js');
  const { createProblemCount, preview } = await import('./preview.js');

  refuseToOverwrite(options.out, [...names, options.examples, options.settings]);
  const { wrapper, pages } = await learnFromFiles(names, options);
  const records = pages.flatMap((page) => extract(wrapper, page));
  saveWrapper(options.out, wrapper);

  tell(`Wrote ${options.out}. It finds ${counted(records.length, 'record')} on ${counted(pages.length, 'page')}.`);
  print(preview(wrapper.fields, records));
  const problems = createProblemCount();
  problems.add(records);
  [...problems.lines(), ...wrapper.notes.map(({ message }) => `Note: ${message}`)].forEach(tell);
}

export function registerLearn(program: Command): void {
  const command = program
    .command('learn')
    .description('learn a wrapper from a few example records')
    .argument('<page...>', PAGES_HELP)
    .requiredOption('-e, --examples <file>', 'records as the pages show them, in CSV, JSON or YAML')
    .requiredOption('-o, --out <wrapper>', 'the file to write')
    .option('--field <name:type>', "a field's type, such as sku:text or author:text[]; others are inferred", repeatable)
    .option('--key <field>', 'a field that identifies a record (default: the first)', repeatable);
  withPageOptions(command).action(run);
}
