import type { Command } from 'commander';
import { InputError } from '../src/engine/page/input-error.js';
import type { RedisClient } from '../src/store/connect.js';
import { withConfigOption, type ConfigOption } from './daemon-access.js';
import { counted, tell } from './terminal.js';

async function withRedis({ config: file }: ConfigOption, work: (redis: RedisClient) => Promise<void>): Promise<void> {
  const config = (await import('../src/config/load.js')).loadConfig(file);
  const { explainRedisError } = await import('../src/store/redis-error.js');
  const connection = await (await import('../src/store/connect.js')).openRedis(config);
  try {
    await work(connection.client);
  } catch (error) {
    const explanation = explainRedisError(error);
    throw explanation ? new Error(explanation) : error;
  } finally {
    await connection.close();
  }
}

export function registerBackup(program: Command): void {
  withConfigOption(program.command('backup'))
    .description('copy all that is stored into a file; daemons may keep running')
    .argument('<file>', 'the file to write')
    .action((file: string, options: ConfigOption) =>
      withRedis(options, async (redis) => {
        const { checkFormat, isFormatClaimed } = await import('../src/store/format.js');
        await checkFormat(redis);
        // With the wrong configuration, an empty backup would take the place of a good one.
        if (!(await isFormatClaimed(redis))) {
          throw new InputError(
            'nothing-stored',
            `The Redis of ${options.config} holds nothing of Rewrap's to back up.`,
          );
        }
        const sites = await (await import('../src/store/backup.js')).backUp(redis, file);
        tell(`Wrote ${counted(sites, 'site')} to ${file}.`);
      }),
    );

  withConfigOption(program.command('restore'))
    .description('load a backup; stop every daemon first')
    .argument('<file>', 'a file that `rewrap backup` wrote')
    .option('--replace', "delete Rewrap's present data first")
    .action((file: string, options: ConfigOption & { replace?: boolean }) =>
      withRedis(options, async (redis) => {
        const at = await (await import('../src/store/backup-restore.js')).restore(redis, file, options);
        tell(`Restored the backup of ${at}. If consumers have read changes since then, run \`rewrap snapshot\`.`);
      }),
    );
}
