import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import type { Context } from '../jobs/context.js';
import type { Run } from '../src/lifecycle/run.js';
import type { Operations } from '../jobs/operations/operations.js';
import {
  daemonCommand,
  emitRun,
  withConfigOption,
  withOperations,
  type ConfigOption,
  type DaemonOptions,
} from './daemon-access.js';
import { runText } from './daemon-text.js';
import { EXIT_FAILURE, print, tell } from './terminal.js';

const POLL_MS = 200;

/** The first run that is not known yet and was not under way when it was asked for. */
async function runNow(operations: Operations, { queues }: Context, name: string): Promise<Run> {
  const before = await operations.site(name);
  const newest = Number(before.lastRun?.id ?? 0) + (before.activity === 'harvesting' ? 1 : 0);
  await operations.run(name);
  for (let idle = 0; ; await sleep(POLL_MS)) {
    const pending = await queues.hasWork(name);
    const { lastRun, problem, reviewPending, activity, firing } = await operations.site(name);
    if (lastRun && Number(lastRun.id) > newest) return lastRun;
    if (!(await queues.hasWorkers()))
      throw new Error('No daemon is running. The harvest is queued until `rewrap start`.');
    // One job queues the next, so the queues can seem empty for a moment.
    idle = pending || activity ? 0 : idle + 1;
    if (idle < 3) continue;
    if (lastRun && lastRun.id !== before.lastRun?.id) return lastRun;
    const failure = firing.find(({ kind }) => kind === 'failing' || kind === 'halted')?.summary;
    const waiting = reviewPending
      ? `Its wrapper waits for you: rewrap review ${name}`
      : (failure ?? 'See `rewrap status`.');
    const reason = problem
      ? `${problem}\nAfter changing the configuration, restart the daemon or send it SIGHUP.`
      : waiting;
    throw new Error(`${name} was not harvested. ${reason}`);
  }
}

export function registerRun(program: Command): void {
  daemonCommand(program, 'run', 'have a daemon harvest a site now, and show the result')
    .argument('<site>')
    .option('--no-wait', 'only queue the harvest')
    .action((site: string, options: DaemonOptions & { wait: boolean }) =>
      withOperations(options, async (operations, context) => {
        if (!options.wait) return operations.run(site).then(() => tell(`A harvest of ${site} is queued.`));
        const { sitesNamed } = await import('../jobs/site.js');
        const names = (await sitesNamed(context.redis, site)).map(({ name }) => name);
        const results = await Promise.allSettled(names.map((name) => runNow(operations, context, name)));
        for (const [at, result] of results.entries()) {
          if (result.status === 'rejected' && names.length === 1) throw result.reason;
          const run = result.status === 'fulfilled' ? result.value : undefined;
          if (!run || ['held', 'skipped'].includes(run.outcome) || run.verdict.status === 'broken')
            process.exitCode = EXIT_FAILURE;
          if (result.status === 'rejected') tell((result.reason as Error).message);
          else if (options.json) await emitRun(result.value);
          else print(`${names[at] === site ? '' : `${names[at]}: `}${runText(result.value)}`);
        }
      }),
    );

  withConfigOption(program.command('pause').description("skip a site's scheduled harvests"))
    .argument('<site>')
    .action((site: string, options: ConfigOption) =>
      withOperations(options, (operations) => operations.pause(site).then(() => tell(`${site} is paused.`))),
    );

  withConfigOption(program.command('resume').description('harvest a paused site on schedule again'))
    .argument('<site>')
    .action((site: string, options: ConfigOption) =>
      withOperations(options, (operations) => operations.resume(site).then(() => tell(`${site} is on schedule.`))),
    );
}
