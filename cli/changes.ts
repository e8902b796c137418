import { Option, type Command } from 'commander';
import type { ChangeFilter, ToldChange } from '../jobs/operations/answer-contract.js';
import { answerCommand, emitJson, wantsJson, withOperations, type AnswerOptions } from './daemon-access.js';
import { timeText, valueText } from './daemon-text.js';
import { emit, print, table, tell } from './terminal.js';

const HEADER = ['time (UTC)', 'site', 'change', 'record', 'field', 'before', 'after', ''];
/** A long answer is printed as several tables, so that it begins at once and is never held whole. */
const ROWS_A_TABLE = 1000;

function rowsOf({ at, site, op, cause, title, differences }: ToldChange): string[][] {
  const heading = [timeText(at), site, cause === 'site' ? op : `${op} (${cause})`, title];
  if (differences.length === 0) return [heading];
  return differences.map(({ field, before, after, percent }) => [
    ...[...heading, field, valueText(before), valueText(after)],
    percent === undefined ? '' : `${percent > 0 ? '+' : ''}${percent}%`,
  ]);
}

async function printTables(changes: AsyncIterable<ToldChange>): Promise<void> {
  const rows: string[][] = [];
  let any = false;
  for await (const change of changes) {
    any = true;
    if (rows.length >= ROWS_A_TABLE) print(`${table(HEADER, rows.splice(0))}\n`);
    rows.push(...rowsOf(change));
  }
  if (any) print(table(HEADER, rows));
  else tell('No such change was published in that time.');
}

export function registerChanges(program: Command): void {
  answerCommand(program, 'changes', 'show what has changed in a topic, with the values before and after')
    .option('--since <when>', 'a duration such as 12h, or a date or time', '7d')
    .option('--until <when>', 'the same for the end of the time')
    .option('--site <site>', "only this site's")
    .option('--field <field>', 'only those of this field')
    .addOption(new Option('--kind <kind>', 'only those of this kind').choices(['added', 'changed', 'removed']))
    .action((topic: string, options: AnswerOptions & ChangeFilter & { kind?: ChangeFilter['op'] }) =>
      withOperations(options, async (operations) => {
        const { items, trimmedBefore } = await operations.allChanges(topic, { ...options, op: options.kind });
        if (wantsJson(options)) {
          for await (const { title: _, link: _link, differences: _differences, ...entry } of items)
            await emitJson(entry);
        } else if (options.format === 'csv') {
          const { changesCsv } = await import('../jobs/operations/answers-output.js');
          for await (const text of changesCsv(items)) await emit(text);
        } else await printTables(items);
        if (!trimmedBefore) return;
        tell(
          `The stream reaches back only to ${timeText(trimmedBefore)} UTC, so earlier changes are missing. ` +
            'Raise retention.recordEntries to keep more.',
        );
      }),
    );
}
