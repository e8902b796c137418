import type { Command } from 'commander';
import { counted, print } from './terminal.js';

export function registerValidate(program: Command): void {
  program
    .command('validate')
    .description('check a configuration, with the files that it names')
    .option('-c, --config <file>', 'the configuration', 'rewrap.yaml')
    .action(async ({ config: file }: { config: string }) => {
      const { loadConfig } = await import('../src/config/load.js');
      const { topics, sites, channels } = loadConfig(file);
      const contents = Object.entries({ topic: topics, site: sites, channel: channels });
      print(`${file} is valid: ${contents.map(([noun, all]) => counted(Object.keys(all).length, noun)).join(', ')}.`);
    });
}
