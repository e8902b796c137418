import type { Command } from 'commander';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative, resolve } from 'node:path';
import { InputError } from '../src/engine/page/input-error.js';
import { tell } from './terminal.js';

export async function writeFirstConfig(file: string): Promise<void> {
  const { fileError } = await import('../src/config/text-file.js');
  const examples = join(dirname(createRequire(import.meta.url).resolve('rewrap/package.json')), 'config');
  const schema = relative(dirname(resolve(file)), join(examples, 'rewrap.schema.json'));
  const text = `# yaml-language-server: $schema=${schema}\n${readFileSync(join(examples, 'rewrap.yaml'), 'utf8')}`;
  try {
    writeFileSync(file, text, { flag: 'wx' });
  } catch (error) {
    throw fileError('write', file, error);
  }
}

export function registerInit(program: Command): void {
  program
    .command('init')
    .description('write a commented configuration to start from')
    .option('-c, --config <file>', 'the file to write', 'rewrap.yaml')
    .action(async ({ config: file }: { config: string }) => {
      if (existsSync(file)) {
        throw new InputError('file-exists', `${file} exists already. Name another file with --config.`);
      }
      await writeFirstConfig(file);
      tell(`Wrote ${file}. Describe a site in it or add one with \`rewrap add URL\`, and run \`rewrap start\`.`);
    });
}
