import { Option, type Command } from 'commander';
import { daemonCommand, type DaemonOptions } from './daemon-access.js';

export interface AnswerOptions extends DaemonOptions {
  format: 'table' | 'json' | 'jsonl' | 'csv';
}

/** A command that prints a table, JSON lines or CSV. `--json` and `jsonl` are what other commands call the second. */
export function answerCommand(program: Command, name: string, description: string): Command {
  return daemonCommand(program, name, description)
    .argument('<topic>')
    .addOption(new Option('--format <format>').choices(['table', 'json', 'jsonl', 'csv']).default('table'));
}

export const wantsJson = ({ json, format }: AnswerOptions): boolean => json === true || format.startsWith('json');
