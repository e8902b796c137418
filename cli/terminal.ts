import { once } from 'node:events';

export const EXIT_FAILURE = 1;
export const EXIT_BAD_INPUT = 2;

/** Text from a page must not move the cursor, recolour the terminal or reverse the line. */
const printable = (text: string): string => text.replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');

/** Progress and remarks, on stderr. */
export function tell(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

/** A result for a person to read, on stdout. */
export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

/** Data for a program, on stdout, exactly as given unless a terminal shows it. Waits for a slow reader. */
export async function emit(data: string): Promise<void> {
  if (!process.stdout.write(process.stdout.isTTY ? printable(data) : data)) await once(process.stdout, 'drain');
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

const GAP = '  ';
const NARROWEST_COLUMN = 12;

function fit(cell: string, width: number): string {
  const characters = [...cell];
  if (characters.length <= width) return cell + ' '.repeat(width - characters.length);
  // An address differs from its neighbours at the end, other text at the start.
  return /^\w+:\/\//.test(cell)
    ? `…${characters.slice(1 - width).join('')}`
    : `${characters.slice(0, width - 1).join('')}…`;
}

/** Aligned columns under a header. The widest are shortened until the table fits `width`. */
export function table(header: string[], rows: string[][], width = process.stdout.columns ?? 120): string {
  const lines = [header, ...rows].map((row) => header.map((_, column) => (row[column] ?? '').replace(/\s+/g, ' ')));
  const widths = header.map((_, column) => lines.reduce((most, line) => Math.max(most, [...line[column]].length), 0));
  const total = (): number => widths.reduce((sum, each) => sum + each + GAP.length, -GAP.length);
  while (total() > width && Math.max(...widths) > NARROWEST_COLUMN) widths[widths.indexOf(Math.max(...widths))]--;
  return lines
    .map((line) => line.map((cell, column) => fit(cell, widths[column])).join(GAP))
    .map((line) => line.trimEnd())
    .join('\n');
}
