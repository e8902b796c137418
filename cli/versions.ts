import type { Command } from 'commander';
import type { VersionView } from '../jobs/operations/views.js';
import { daemonCommand, emitJson, wholeNumber, withOperations, type DaemonOptions } from './daemon-access.js';
import { comparisonText, evidenceLines, timeText, valueText } from './daemon-text.js';
import { print, tell } from './terminal.js';

function versionText({ number, status, origin, at, approved, evidence, sample }: VersionView): string {
  const isJudged = approved && origin !== 'examples' && origin !== 'fix';
  return [
    `Version ${number}: ${status}; from ${origin}${isJudged ? ', approved' : ''}, ${timeText(at)}`,
    ...evidenceLines(evidence),
    ...sample.map((data) => `  > ${Object.values(data).map(valueText).join('  ')}`),
  ].join('\n');
}

async function ruleChanges(before: string, after: string): Promise<string> {
  const { structuredPatch } = await import('diff');
  const { hunks } = structuredPatch('', '', `${before}\n`, `${after}\n`, '', '', { context: 2 });
  return hunks.map(({ lines }) => lines.join('\n')).join('\n…\n') || 'The rules are the same.';
}

export function registerVersions(program: Command): void {
  daemonCommand(program, 'versions', "list a site's wrapper versions, with their evidence and sample records")
    .argument('<site>')
    .action((site: string, options: DaemonOptions) =>
      withOperations(options, async (operations) => {
        const versions = await operations.versions(site);
        if (options.json) return emitJson(versions);
        return versions.length > 0
          ? print(versions.map(versionText).join('\n\n'))
          : tell(`${site} has no wrapper yet.`);
      }),
    );

  daemonCommand(program, 'diff', 'compare two versions: their rules, and what they read from saved pages')
    .argument('<site>')
    .argument('[from]', 'default: the version before TO', wholeNumber)
    .argument('[to]', 'default: the version in use', wholeNumber)
    .action((site: string, from: number | undefined, to: number | undefined, options: DaemonOptions) =>
      withOperations(options, async (operations) => {
        const diff = await operations.diff(site, from, to);
        if (options.json) return emitJson(diff);
        const rules = await ruleChanges(diff.from.explanation, diff.to.explanation);
        print(`${rules}\n\n${comparisonText(diff, [`version ${diff.from.number}`, `version ${diff.to.number}`])}`);
      }),
    );

  daemonCommand(program, 'rollback', 'withdraw the version in use, and put right what it published')
    .argument('<site>')
    .argument('[version]', 'the version to use; default: the one before', wholeNumber)
    .action((site: string, number: number | undefined, options: DaemonOptions) =>
      withOperations(options, async (operations) => {
        const version = await operations.rollback(site, number);
        return options.json ? emitJson(version) : tell(`${site} uses version ${version.number}. A harvest is queued.`);
      }),
    );
}
