import type { DoubtView } from '../jobs/operations/doubts.js';
import type { Operations } from '../jobs/operations/operations.js';
import { InputError } from '../src/engine/page/input-error.js';
import { timeText, valueText } from './daemon-text.js';
import { counted, print, tell } from './terminal.js';

function doubtText({
  site,
  id,
  since,
  records,
  question,
  message,
  url,
  field,
  card,
  last,
  choices,
}: DoubtView): string {
  return [
    `${site}: ${question} (${counted(records, 'record')}, since ${timeText(since)} UTC)`,
    `  ${message}`,
    ...(card ? [`  On ${url}: ${card}`] : []),
    ...(field ? [`  Last ${field}: ${valueText(last) || 'none'}`] : []),
    ...choices.map(({ text }, at) => `    ${at + 1}  ${text}`),
    `  Answer with: rewrap review ${site} --id ${id} --answer NUMBER`,
  ].join('\n');
}

export function showDoubts(doubts: DoubtView[]): void {
  if (doubts.length > 0) print(doubts.map(doubtText).join('\n\n'));
}

/** `id` may be left out while the site has only one doubt. */
export async function answerDoubt(operations: Operations, site: string, number: number, id?: string): Promise<void> {
  const [doubt, ...others] = (await operations.doubts(site)).filter((each) => id === undefined || each.id === id);
  const look = `\`rewrap review ${site}\` shows what is open.`;
  if (!doubt) throw new InputError('doubt-not-found', `${site} has no doubt${id ? ` "${id}"` : ''}. ${look}`);
  if (others.length > 0) throw new InputError('bad-usage', `${site} has several doubts: name one with --id. ${look}`);
  const choice = doubt.choices[number - 1];
  if (!choice) throw new InputError('bad-usage', `--answer takes a number from 1 to ${doubt.choices.length}. ${look}`);
  await operations.answerDoubt(doubt.site, doubt.id, choice.answer);
  tell(`Remembered: "${choice.text}". A daemon harvests ${site} next, and publishes what waited.`);
}
