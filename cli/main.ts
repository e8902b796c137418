#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { InputError } from '../src/page/input-error.js';
import { registerAdapt } from './adapt.js';
import { registerCheck } from './check.js';
import { registerEvaluate } from './evaluate.js';
import { registerExplain } from './explain.js';
import { registerExtract } from './extract.js';
import { registerInit } from './init.js';
import { registerLearn } from './learn.js';
import { registerRepair } from './repair.js';
import { EXIT_BAD_INPUT, EXIT_FAILURE, tell } from './terminal.js';
import { registerValidate } from './validate.js';

const { version } = createRequire(import.meta.url)('rewrap/package.json') as { version: string };

const program = new Command('rewrap')
  .description(
    'Learns a catalog site from three examples, publishes what changes, and repairs itself after a redesign.',
  )
  .version(version)
  .showHelpAfterError('Add --help to see the usage.')
  .exitOverride();

program.commandsGroup('On files and URLs, with no daemon:');
registerLearn(program);
registerExtract(program);
registerCheck(program);
registerRepair(program);
registerAdapt(program);
registerExplain(program);
registerEvaluate(program);

program.commandsGroup('Configuration:');
registerInit(program);
registerValidate(program);

program.commandsGroup('The daemon:');

/** A fault in Rewrap itself keeps its stack, for the bug report. Anything else has a message that says what to do. */
function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT_BAD_INPUT;
  const isBug = (error instanceof TypeError || error instanceof ReferenceError) && !('code' in error);
  tell(`rewrap: ${isBug ? error.stack : error instanceof Error ? error.message : String(error)}`);
  return error instanceof InputError ? EXIT_BAD_INPUT : EXIT_FAILURE;
}

// A reader such as `head` may close the pipe once it has what it wants.
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  process.exit(error.code === 'EPIPE' ? undefined : report(error)),
);

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = report(error);
}
