import { type Command, Option } from 'commander';
import { type PageOptions, PAGES_HELP, withPageOptions } from './page-options.js';
import { counted, emit, EXIT_FAILURE, tell } from './terminal.js';

async function run(path: string, names: string[], options: PageOptions & { format: 'jsonl' | 'csv' }): Promise<void> {
  const { loadWrapper } = await import('./wrapper-file.js');
  const { checkPages } = await import('./check-pages.js');
  const { recordsFormat } = await import('../jobs/operations/records-output.js');
  const { createProblemCount, verdictText } = await import('./preview.js');

  const wrapper = await loadWrapper(path, options);
  const format = recordsFormat(options.format, wrapper.fields);
  const problems = createProblemCount();
  let { header } = format;
  const { verdict, records } = await checkPages(wrapper, names, options, async (extracted) => {
    problems.add(extracted);
    await emit(header + format.rows(extracted.map(({ data }) => data)));
    header = '';
  });

  problems.lines().forEach(tell);
  tell(`${counted(records, 'record')} from ${counted(names.length, 'page')}: ${verdictText(verdict)}`);
  if (verdict.status === 'broken' || verdict.status === 'unavailable') process.exitCode = EXIT_FAILURE;
}

export function registerExtract(program: Command): void {
  const command = program
    .command('extract')
    .description('print the typed records of pages')
    .argument('<wrapper>', 'a file that "rewrap learn" wrote')
    .argument('<page...>', PAGES_HELP)
    .addOption(
      new Option('--format <format>', 'a JSON line a record, or CSV').choices(['jsonl', 'csv']).default('jsonl'),
    );
  withPageOptions(command).action(run);
}
