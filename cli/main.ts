#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { InputError } from '../src/engine/page/input-error.js';
import { registerAdapt } from './adapt.js';
import { registerAdd } from './add.js';
import { registerAlerts } from './alerts.js';
import { registerBackup } from './backup.js';
import { registerChanges } from './changes.js';
import { registerCheck } from './check.js';
import { registerCompare } from './compare.js';
import { registerDemo } from './demo.js';
import { registerEvaluate } from './evaluate.js';
import { registerExplain } from './explain.js';
import { registerExtract } from './extract.js';
import { registerFix } from './fix.js';
import { registerInit } from './init.js';
import { registerLearn } from './learn.js';
import { registerRelease } from './release.js';
import { registerRepair } from './repair.js';
import { registerReview } from './review.js';
import { registerRun } from './run.js';
import { registerStart } from './start.js';
import { registerStatus } from './status.js';
import { registerExport, registerHistory, registerPurge, registerSnapshot, registerTail } from './records.js';
import { EXIT_BAD_INPUT, EXIT_FAILURE, tell } from './terminal.js';
import { registerTry } from './try.js';
import { registerValidate } from './validate.js';
import { registerVersions } from './versions.js';

const { version } = createRequire(import.meta.url)('rewrap/package.json') as { version: string };

const program = new Command('rewrap')
  .description("Finds a shop's products from its address, publishes what changes, and repairs itself after a redesign.")
  .version(version)
  .showHelpAfterError('Add --help to see the usage.')
  .exitOverride();

program.commandsGroup('From an address:');
registerTry(program);
registerAdd(program);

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
registerAlerts(program);

program.commandsGroup('The daemon:');
registerDemo(program);
registerStart(program);
registerStatus(program);
registerRun(program);
registerBackup(program);

program.commandsGroup('Its records:');
registerChanges(program);
registerCompare(program);
registerTail(program);
registerExport(program);
registerHistory(program);
registerSnapshot(program);
registerPurge(program);

program.commandsGroup('Its wrappers and held runs:');
registerVersions(program);
registerReview(program);
registerFix(program);
registerRelease(program);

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
