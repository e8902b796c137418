import type { Command } from 'commander';
import type { Context } from '../jobs/context.js';
import type { Operations } from '../jobs/operations/operations.js';
import type { SiteSummary } from '../jobs/operations/views.js';
import { someOf } from '../src/alerts/wording.js';
import { daemonCommand, emitJson, withOperations, type DaemonOptions } from './daemon-access.js';
import { runText, timeText } from './daemon-text.js';
import { counted, EXIT_FAILURE, print, table, tell } from './terminal.js';

const SHOWN_RUNS = 5;

function notesOf(site: SiteSummary): string[] {
  const notes = [
    site.alerts.includes('halted') && 'set aside',
    site.alerts.includes('failing') && 'failing',
    site.reviewPending && 'needs review',
    site.paused && 'paused',
    site.shadow && 'shadow',
    site.activity,
    site.lastRun?.outcome === 'published' && !site.lastRun.complete && 'incomplete',
    site.probation && 'probation',
    site.heldRuns > 0 && `${site.heldRuns} held`,
    site.doubts > 0 && counted(site.doubts, 'doubt'),
    site.lastRun?.warnings.some(({ code }) => code === 'conflict') && 'conflict',
    site.lastRun?.warnings.some(({ code }) => code === 'short-of-total') && 'short of its total',
    site.lastRun?.warnings.some(({ code }) => code === 'weak-key') && 'weak key',
    site.lacks.length > 0 && `lacks ${site.lacks.join(', ')}`,
  ];
  return notes.filter((note) => typeof note === 'string');
}

function sitesTable(sites: SiteSummary[]): string {
  const rows = sites.map((site) => [
    ...[site.name, site.topic, site.lastRun?.verdict.status ?? 'no run yet'],
    ...[String(site.records), String(site.version ?? ''), timeText(site.lastRun?.at), timeText(site.nextRunAt)],
    notesOf(site).join('; '),
  ]);
  return table(
    ['site', 'topic', 'verdict', 'records', 'version', 'last run (UTC)', 'next run', 'notes'],
    rows,
    process.stdout.columns ?? Infinity,
  );
}

async function asInApi(sites: SiteSummary[]): Promise<object[]> {
  const { summarise } = await import('../src/server/routes/sites.js');
  const { siteSummary } = await import('../src/server/schemas/sites.js');
  return sites.map((site) => siteSummary.parse(summarise(site)));
}

/** The sites that a file has had, and that are neither in use nor purged. */
async function stoppedSites({ redis }: Context): Promise<string[]> {
  const entries = await (await import('../src/store/registry.js')).siteRegister.readAll(redis);
  return [...entries].flatMap(([name, { removed, source, partOf }]) =>
    removed && source === 'file' && !partOf ? name : [],
  );
}

async function status(operations: Operations, context: Context, name?: string, json?: boolean): Promise<void> {
  const sites = name === undefined ? await operations.sites() : [await operations.site(name)];
  const alerts = (await operations.alerts()).filter(
    ({ site, kind }) => name === undefined || kind === 'storage' || [site, site.split('.')[0]].includes(name),
  );
  // A Redis that takes no write at all cannot hold the alert that says so.
  const refusal = await operations.ready().catch(({ message }: Error) => message);
  if (refusal && !alerts.some(({ kind }) => kind === 'storage')) tell(`! ${refusal}`);
  const stopped = name === undefined ? await stoppedSites(context) : [];
  const areAllStopped = sites.length === 0 && stopped.length > 0;
  if (refusal || areAllStopped || alerts.some(({ kind }) => kind !== 'drifting')) process.exitCode = EXIT_FAILURE;
  if (json) return emitJson({ sites: await asInApi(sites), alerts });

  if (sites.length > 0) print(sitesTable(sites));
  else if (!areAllStopped) tell('No sites yet. `rewrap start` loads those of the configuration.');
  if (stopped.length > 0) print(`\nStopped, since the configuration lacks them: ${someOf(stopped)}`);
  for (const { summary, details } of alerts)
    print(`\n! ${summary}${details.action ? `\n  ${String(details.action)}` : ''}`);
  if (name === undefined) return;
  const runs = await operations.runs(name);
  if (runs.length > 0) print(`\n${runs.slice(0, SHOWN_RUNS).map(runText).join('\n')}`);
  if (runs.length > SHOWN_RUNS) print(`… and ${counted(runs.length - SHOWN_RUNS, 'earlier run')}`);
}

export function registerStatus(program: Command): void {
  daemonCommand(program, 'status', 'show the sites and their alerts; exits with 1 if one needs attention')
    .argument('[site]', 'show this site alone, with its last runs')
    .action((site: string | undefined, options: DaemonOptions) =>
      withOperations(options, (operations, context) => status(operations, context, site, options.json)),
    );
}
