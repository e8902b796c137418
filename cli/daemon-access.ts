import { InvalidArgumentError, Option, type Command } from 'commander';
import type { Context } from '../jobs/context.js';
import type { Operations } from '../jobs/operations/operations.js';
import type { Run } from '../src/lifecycle/run.js';
import { emit } from './terminal.js';

export interface ConfigOption {
  config: string;
}

export interface DaemonOptions extends ConfigOption {
  json?: boolean;
}

export function withConfigOption(command: Command): Command {
  return command.option('-c, --config <file>', 'the configuration', 'rewrap.yaml');
}

/** A command that works on the daemons' Redis, and can answer in JSON. */
export function daemonCommand(program: Command, name: string, description: string): Command {
  return withConfigOption(program.command(name).description(description)).option('--json', 'print JSON');
}

export function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

export const emitJson = (value: unknown): Promise<void> => emit(`${JSON.stringify(value)}\n`);

/** Through the API's schema, which leaves out what is no part of the interface. */
export async function emitRun(run: Run): Promise<void> {
  await emitJson((await import('../src/server/schemas/runs.js')).run.parse(run));
}

/** Connects to the Redis that the configuration names, whether or not a daemon is running. */
export async function withOperations(
  { config: file }: ConfigOption,
  work: (operations: Operations, context: Context) => Promise<void>,
): Promise<void> {
  const config = (await import('../src/config/load.js')).loadConfig(file);
  const { openSession } = await import('../jobs/operations/session.js');
  await openSession(config, work);
}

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
