import type { Command } from 'commander';
import { withConfigOption, type ConfigOption } from './daemon-access.js';
import { counted, print, tell } from './terminal.js';

export function registerValidate(program: Command): void {
  withConfigOption(program.command('validate'))
    .description('check a configuration, with the files that it names')
    .action(async ({ config: file }: ConfigOption) => {
      const { loadConfig } = await import('../src/config/load.js');
      const { topics, sites, channels, warnings } = loadConfig(file);
      const { readPriceList, unusedColumns } = await import('../src/config/price-list.js');
      for (const site of Object.values(sites)) {
        if (!site.file) continue;
        const records = readPriceList(site.file, topics[site.topic].fields, site);
        warnings.push(...unusedColumns(site.file, topics[site.topic].fields, site));
        warnings.push(...records.flatMap(({ problems }) => problems.map(({ message }) => message)));
      }
      warnings.forEach((warning) => tell(warning));
      const contents = Object.entries({ topic: topics, site: sites, channel: channels });
      print(`${file} is valid: ${contents.map(([noun, all]) => counted(Object.keys(all).length, noun)).join(', ')}.`);
    });
}
