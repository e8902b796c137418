import { once } from 'node:events';
import { createServer } from 'node:net';
import type { Command } from 'commander';

const USUAL_PORT = 7373;

/** A real daemon may have the usual port. */
async function freeAddress(): Promise<string> {
  const probe = createServer().listen(USUAL_PORT, '127.0.0.1');
  const port = await once(probe, 'listening').then(
    () => USUAL_PORT,
    () => 0,
  );
  await once(probe.close(), 'close');
  return `127.0.0.1:${port}`;
}

async function demo({ listen }: { listen?: string }): Promise<void> {
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stop.abort());
  // A closed pipe must end the demo in good order too, or its private Redis would stay behind.
  process.stdout.removeAllListeners('error').on('error', () => stop.abort());
  const { runDemo } = await import('./demo/story.js');
  await runDemo(listen ?? (await freeAddress()), stop.signal);
  process.exit();
}

export function registerDemo(program: Command): void {
  program
    .command('demo')
    .summary('watch it read two shops of its own, and survive a redesign')
    .description('Run the daemon against two small shops on this machine: no examples, a price change and a redesign.')
    .option('--listen <host:port>', `the dashboard's address (default: 127.0.0.1:${USUAL_PORT}, or a free port)`)
    .action(demo);
}
