import type { Command } from 'commander';
import { randomUUID } from 'node:crypto';
import type { Message } from '../src/alerts/alert.js';
import { InputError } from '../src/engine/page/input-error.js';
import { withConfigOption, type ConfigOption } from './daemon-access.js';
import { EXIT_FAILURE, print } from './terminal.js';

function testMessage(channel: string): Message {
  const [id, at] = [`msg_${randomUUID()}`, new Date().toISOString()];
  const summary = `This is a test of the channel "${channel}"`;
  const details = { action: 'Nothing is wrong: someone ran `rewrap alerts test`.' };
  return { id, at, alerts: [{ id, at, site: 'test', kind: 'test', state: 'firing', summary, details }] };
}

export function registerAlerts(program: Command): void {
  const alerts = program.command('alerts').description('work with the alert channels');
  withConfigOption(alerts.command('test'))
    .description('send a test message; this needs no daemon')
    .argument('[channel...]', 'default: every channel')
    .action(async (named: string[], { config: file }: ConfigOption) => {
      const { loadConfig } = await import('../src/config/load.js');
      const { suggest } = await import('../src/config/building-blocks.js');
      const { send } = await import('../src/alerts/send.js');
      const config = loadConfig(file);
      const known = Object.keys(config.channels);
      if (known.length === 0)
        throw new InputError('no-channels', `${file} has no channels. Add one under \`channels:\`.`);
      const stranger = named.find((name) => !known.includes(name));
      if (stranger)
        throw new InputError('channel-not-found', `There is no channel "${stranger}". ${suggest(stranger, known)}`);

      for (const name of named.length > 0 ? named : known) {
        try {
          await send(config, name, testMessage(name));
          print(`${name}: sent`);
        } catch (error) {
          print(`${name}: failed: ${(error as Error).message}`);
          process.exitCode = EXIT_FAILURE;
        }
      }
    });
}
