import type { Command } from 'commander';
import { withConfigOption, type ConfigOption } from './daemon-access.js';
import { EXIT_FAILURE, tell } from './terminal.js';

async function start({ config: file }: ConfigOption): Promise<void> {
  // Listening from the first moment: a signal during the start must not leave the private Redis behind.
  let isStopping = false;
  const stopAsked = new Promise<void>((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM']) {
      process.on(signal, () => {
        if (isStopping && process.stderr.isTTY) tell('Still waiting for jobs to finish.');
        isStopping = true;
        resolve();
      });
    }
  });
  let reload = (): void => {};
  process.on('SIGHUP', () => reload());

  const { loadConfig } = await import('../src/config/load.js');
  const config = loadConfig(file);
  const daemon = await (await import('../jobs/daemon.js')).startDaemon(config);
  if (process.stderr.isTTY) tell(`The dashboard is at ${daemon.url}`);

  let reloads = Promise.resolve();
  reload = (): void => {
    if (isStopping) return;
    reloads = reloads.then(() => daemon.reload(() => loadConfig(file)));
  };

  await stopAsked;
  daemon.log.info('Stopping');
  await daemon.stop().catch((err: unknown) => {
    daemon.log.error({ err }, 'The daemon did not stop cleanly');
    process.exitCode = EXIT_FAILURE;
  });
  // A job that was given up, or a queue that still waits for Redis, would keep the process alive.
  process.exit();
}

export function registerStart(program: Command): void {
  withConfigOption(program.command('start'))
    .summary('run the daemon')
    .description(
      'Run the daemon. SIGHUP reloads the configuration; SIGINT and SIGTERM finish the work under way and exit.',
    )
    .action(start);
}
