import { Option, type Command } from 'commander';
import type { Operations } from '../jobs/operations/operations.js';
import type { ReviewView } from '../jobs/operations/views.js';
import { InputError } from '../src/engine/page/input-error.js';
import { daemonCommand, emitJson, wholeNumber, withOperations, type DaemonOptions } from './daemon-access.js';
import { comparisonText, evidenceLines, timeText } from './daemon-text.js';
import { answerDoubt, showDoubts } from './doubts.js';
import { print, table, tell } from './terminal.js';

interface ReviewOptions extends DaemonOptions {
  approve?: boolean;
  reject?: boolean;
  correct?: string[];
  doubts?: boolean;
  answer?: number;
  id?: string;
}

async function list(operations: Operations, json: boolean | undefined): Promise<void> {
  const reviews = await operations.reviews();
  if (json) return emitJson(reviews);
  const doubts = await operations.doubts();
  showDoubts(doubts);
  if (reviews.length === 0) return doubts.length > 0 ? undefined : tell('Nothing waits for review.');
  const rows = reviews.map(({ site, origin, at, evidence }) => {
    return [site, origin, timeText(at), evidence.find(({ supports }) => !supports)?.message ?? ''];
  });
  print(table(['site', 'from', 'since (UTC)', 'doubt'], rows));
}

async function show(review: ReviewView, json: boolean | undefined): Promise<void> {
  const { site, topic, id, origin, at, evidence, pairs } = review;
  if (json) return emitJson({ site, topic, id, origin, at, evidence, pairs });
  const heading = `${site}: a wrapper from ${origin}, ${timeText(at)}`;
  print([heading, ...evidenceLines(evidence), '', comparisonText(review, ['published', 'proposed'])].join('\n'));
  tell(`Answer with: rewrap review ${site} --id ${id} --approve | --reject | --correct FIELD VALUE`);
}

async function answer(operations: Operations, site: string | undefined, options: ReviewOptions): Promise<void> {
  const { approve, reject, correct, id, json } = options;
  if (options.doubts) return operations.doubts(site).then(json ? emitJson : showDoubts);
  if (site === undefined) {
    if (approve || reject || correct || options.answer !== undefined)
      throw new InputError('bad-usage', 'Name the site whose review you answer.');
    return list(operations, json);
  }
  if (options.answer !== undefined) return answerDoubt(operations, site, options.answer, id);
  if (approve) {
    const version = await operations.approve(site, id);
    return json
      ? emitJson(version)
      : tell(`${site} uses version ${version.number}. A daemon publishes its held runs next.`);
  }
  if (reject) return operations.reject(site, id).then(() => tell('Rejected. It will not be proposed again.'));
  if (!correct) {
    const doubts = json ? [] : await operations.doubts(site);
    showDoubts(doubts);
    if (doubts.length > 0 && !(await operations.site(site)).reviewPending) return;
    return show(await operations.review(site), json);
  }
  const [field, ...values] = correct;
  if (values.length === 0)
    throw new InputError('bad-usage', '--correct takes a field and its value, as the page shows it.');
  return show(await operations.correct(site, { field, value: values.length > 1 ? values : values[0] }, id), json);
}

export function registerReview(program: Command): void {
  daemonCommand(program, 'review', 'list the doubts and wrappers that wait for a person, or show and answer one')
    .argument('[site]')
    .addOption(new Option('--approve', 'put it to use').conflicts(['reject', 'correct']))
    .addOption(new Option('--reject', 'drop it, and do not propose it again').conflicts('correct'))
    .option('--correct <field-and-value...>', 'relearn one field of it from one value, and show it again')
    .addOption(new Option('--doubts', 'show the doubts alone').conflicts(['approve', 'reject', 'correct', 'answer']))
    .addOption(
      new Option('--answer <number>', 'answer a doubt with this one of its choices')
        .argParser(wholeNumber)
        .conflicts(['approve', 'reject', 'correct']),
    )
    .option('--id <id>', 'the doubt to answer; or, answer only if the proposal is still this one')
    .action((site: string | undefined, options: ReviewOptions) =>
      withOperations(options, (operations) => answer(operations, site, options)),
    );
}
