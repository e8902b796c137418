import type { Command } from 'commander';
import { daemonCommand, emitJson, withOperations, type DaemonOptions } from './daemon-access.js';
import { comparisonText } from './daemon-text.js';
import { print, tell } from './terminal.js';

export function registerFix(program: Command): void {
  daemonCommand(program, 'fix', 'relearn one field from one value, with a preview on saved pages')
    .argument('<site>')
    .argument('<field>')
    .argument('<value...>', "as one record on the site's first pages shows it; several for a field with many")
    .option('--apply', 'make it the next version; without this nothing changes')
    .action((site: string, field: string, values: string[], options: DaemonOptions & { apply?: boolean }) =>
      withOperations(options, async (operations) => {
        const value = values.length > 1 ? values : values[0];
        const { pairs, version } = await operations.fix(site, { field, value }, { preview: !options.apply });
        if (options.json) return emitJson({ pairs, version });
        print(comparisonText({ pairs }, ['now', 'fixed']));
        tell(
          version
            ? `${site} uses version ${version}. A harvest is queued.`
            : 'This was a preview. Add --apply to keep it.',
        );
      }),
    );
}
