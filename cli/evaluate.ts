import type { Command } from 'commander';
import { InputError } from '../src/engine/page/input-error.js';
import type { Accuracy, Comparison, Item } from './accuracy.js';
import { type PageOptions, PAGES_HELP, withPageOptions } from './page-options.js';
import { emit, EXIT_FAILURE, print, table } from './terminal.js';

interface EvaluateOptions extends PageOptions {
  answers: string;
  minF1?: string;
  json?: boolean;
}

const DIFFERENCES_SHOWN = 10;

function comparisonText({ fields, records, differences }: Comparison): string {
  const row = ([name, { precision, recall, f, right, found, wanted }]: [string, Accuracy]): string[] => [
    name,
    ...[precision, recall, f].map((share) => share.toFixed(3)),
    ...[right, found, wanted].map(String),
  ];
  const rows = [...Object.entries(fields).map(row), row(['whole records', records])];
  const scores = table(['field', 'precision', 'recall', 'F', 'right', 'found', 'wanted'], rows);
  if (differences.length === 0) return scores;
  const listed = (items: Item[]): string =>
    items.map(({ field, text }) => `${field}: ${text}`).join(', ') || '(nothing)';
  const shown = differences.slice(0, DIFFERENCES_SHOWN).map(({ missed, extra }) => [listed(missed), listed(extra)]);
  const more = differences.length > shown.length ? `\n… and ${differences.length - shown.length} more` : '';
  return `${scores}\n\n${table(['wanted', 'found'], shown)}${more}`;
}

async function run(path: string, names: string[], options: EvaluateOptions): Promise<void> {
  const min = Number(options.minF1 ?? 0);
  if (!(min >= 0 && min <= 1)) throw new InputError('bad-option', '--min-f1 must be from 0 to 1, such as 0.95.');
  const { loadWrapper } = await import('./wrapper-file.js');
  const { readExamples } = await import('../src/config/examples.js');
  const { loadPages, pageNamed } = await import('./pages.js');
  const { extract } = await import('../src/engine/extract.js');
  const { formatOfLocale } = await import('../src/engine/values/format.js');
  const { compareRecords, toItems } = await import('./accuracy.js');

  const wrapper = await loadWrapper(path, options);
  const { settings } = wrapper;
  const answers = readExamples(options.answers, wrapper.fields);
  const pages = await loadPages(names, options, settings.limits);
  // A field that the answers never give is one that their author did not check.
  const isAnswered = ([name]: [string, unknown]): boolean => answers.some(({ record }) => Object.hasOwn(record, name));
  const fields = Object.fromEntries(Object.entries(wrapper.fields).filter(isAnswered));
  const found = pages.flatMap((page) => extract(wrapper, page).map(({ text }) => ({ record: text, url: page.url })));
  const wanted = answers.map(({ page, record }) => ({
    record,
    url: ((page && pageNamed(page, pages)) || pages[0]).url,
  }));
  const format = formatOfLocale(settings.locale, settings.currency);
  const comparison = compareRecords(
    toItems(fields, found, format, settings),
    toItems(fields, wanted, format, settings),
  );

  if (options.json) await emit(`${JSON.stringify({ fields: comparison.fields, records: comparison.records })}\n`);
  else print(comparisonText(comparison));
  if (Object.values(comparison.fields).some(({ f }) => f < min)) process.exitCode = EXIT_FAILURE;
}

export function registerEvaluate(program: Command): void {
  const command = program
    .command('evaluate')
    .description('give precision, recall and F for a wrapper against your own answers')
    .argument('<wrapper>', 'a file that "rewrap learn" wrote')
    .argument('<page...>', PAGES_HELP)
    .requiredOption('-a, --answers <file>', 'every record of the pages, in CSV, JSON or YAML')
    .option('--min-f1 <share>', "exit with 1 when a field's F is below this")
    .option('--json', 'print the figures as JSON');
  withPageOptions(command).action(run);
}
