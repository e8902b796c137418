import type { Command } from 'commander';
import { type PageOptions, withPageOptions } from './page-options.js';
import { counted, print } from './terminal.js';

async function run(path: string, name: string | undefined, options: PageOptions): Promise<void> {
  const { loadWrapper } = await import('./wrapper-file.js');
  const { explain } = await import('../src/engine/wrapper/explain.js');

  const wrapper = await loadWrapper(path, options);
  if (name === undefined) return print(explain(wrapper));

  const { loadPage } = await import('./pages.js');
  const { extract } = await import('../src/engine/extract.js');
  const { preview } = await import('./preview.js');
  const records = extract(wrapper, await loadPage(name, options, wrapper.settings.limits));
  print(`${explain(wrapper)}\n\nOn ${name} these rules find ${counted(records.length, 'record')}.`);
  if (records.length > 0) print(`\n${preview(wrapper.fields, records)}`);
}

export function registerExplain(program: Command): void {
  const command = program
    .command('explain')
    .description("print a wrapper's record structure and rules in plain words")
    .argument('<wrapper>', 'a file that "rewrap learn" wrote')
    .argument('[page]', 'a file or URL to show the rules at work on');
  withPageOptions(command).action(run);
}
