import type { Command } from 'commander';

/** The options of every command that reads pages. */
export interface PageOptions {
  baseUrl?: string;
  charset?: string;
  render?: boolean;
  locale?: string;
  currency?: string;
  settings?: string;
}

export const PAGES_HELP = 'HTML files, URLs, or - for standard input';

export const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function withPageOptions(command: Command): Command {
  return command
    .option('--base-url <url>', 'the address that saved pages came from, to resolve their links')
    .option('--charset <name>', 'the encoding of the pages, whatever they declare')
    .option('--render', 'load URLs in Chromium')
    .option('--locale <tag>', 'settles 1.299 and 03/04/2026, such as de-DE or en-US')
    .option('--currency <code>', 'for prices with no currency or a shared sign, such as CAD')
    .option('--settings <file>', 'YAML with fields, key, classes, choices, overrides or limits');
}
