import type { Command } from 'commander';
import { daemonCommand, emitJson, wholeNumber, withOperations, type DaemonOptions } from './daemon-access.js';
import { changeText } from './change-text.js';
import { print } from './terminal.js';

interface TailOptions extends DaemonOptions {
  lines: number;
  site?: string;
  follow: boolean;
}

export function registerTail(program: Command): void {
  daemonCommand(program, 'tail', "show a topic's last changes, and new ones as they come")
    .argument('<topic>')
    .option('-n, --lines <count>', "how many of the topic's past entries to begin with", wholeNumber, 10)
    .option('--site <site>', "show only this site's")
    .option('--no-follow', 'stop after the past entries')
    .action((topic: string, options: TailOptions) =>
      withOperations(options, async (operations, context) => {
        const { requireTopic } = await import('../jobs/operations/topics.js');
        const { tailChanges } = await import('../src/store/entries.js');
        await requireTopic(context, topic);
        if (options.site) await operations.site(options.site);
        const stop = new AbortController();
        for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());
        if (!options.follow) stop.abort();
        for await (const change of tailChanges(context.redis, topic, options.lines, stop.signal)) {
          if (options.site && change.site !== options.site) continue;
          if (options.json) await emitJson(change);
          else print(changeText(change));
        }
      }),
    );
}
