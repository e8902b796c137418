import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { rolesOf } from '../../../src/answers/roles.js';
import { without } from '../../../src/changes/change.js';
import { digestOfText } from '../../../src/changes/digest.js';
import { keyReader, type KeyPart } from '../../../src/changes/record-key.js';
import { InputError } from '../../../src/engine/page/input-error.js';
import type { Extracted } from '../../../src/engine/wrapper/extract.js';
import { noChanges, type Run } from '../../../src/lifecycle/run.js';
import { clearProblem } from '../../../src/store/site-status.js';
import { clearStaging, stage, type Staged } from '../../../src/store/staging.js';
import { followShape } from '../../wrappers/prepare-wrapper.js';
import { publishStaged } from '../../publish/publish.js';
import type { Site } from '../../site.js';
import type { Turn } from '../../turn.js';
import { numberRun, recordRun } from '../run.js';

const SHOWN_PROBLEMS = 3;
/** A file that has not changed for so long is taken to be saved. */
const QUIET_MS = 2000;
const MAX_READINGS = 5;

/** A price list seldom has the addresses that shops' records are known by. Then what most of its rows have serves. */
function keyFor(site: Site, records: Extracted[]): KeyPart[] {
  if (site.config.key) return site.key;
  const { sku, gtin, title } = rolesOf({ fields: site.fields });
  const keys = [site.key, ...[sku, gtin, title].flatMap((field) => (field ? [[field]] : []))];
  const counts = keys.map((key) => keyReader(key)).map((keyOf) => records.filter(({ data }) => keyOf(data)).length);
  return keys[counts.indexOf(Math.max(...counts))];
}

/** Stages the rows, and tells the run of those that were not read well. */
async function stageRows({ context, site, lease, state }: Turn, run: Run, records: Extracted[]): Promise<void> {
  const keyOf = keyReader(site.key, state.shape?.keyGeneration);
  const url = pathToFileURL(site.config.file!).href;
  const staged = records.flatMap(({ data, problems }): Staged[] => {
    const group = keyOf(data);
    const stale = [...new Set(problems.map(({ field }) => field))];
    const digest = digestOfText(JSON.stringify(without(data, site.ignored)));
    return group ? [{ group, digest, sighting: { data, url, at: run.at, ...(stale.length > 0 && { stale }) } }] : [];
  });
  await lease.write(clearStaging(site));
  const leftOut = records.length - staged.length + (await stage(context.redis, site, lease, staged));
  const unread = records.flatMap(({ problems }) => problems.map(({ message }) => message));
  if (unread.length > 0) {
    const message = `Values that could not be read: ${unread.length}. ${unread.slice(0, SHOWN_PROBLEMS).join('; ')}`;
    run.warnings.push({ code: 'unparsed-values', message });
  }
  run.complete = leftOut === 0;
  if (leftOut > 0) {
    const message = `Rows left out for having no key, or one that hundreds share: ${leftOut}. Nothing is removed meanwhile.`;
    run.warnings.push({ code: 'no-key', message });
  }
}

async function publishRows(given: Turn, run: Run, records: Extracted[]): Promise<void> {
  const turn = { ...given, site: { ...given.site, key: keyFor(given.site, records) } };
  const shareWith = (field: string): number =>
    records.filter(({ data }) => field in data).length / (records.length || 1);
  run.records = records.length;
  run.fill = Object.fromEntries(Object.keys(turn.site.fields).map((field) => [field, shareWith(field)]));
  await followShape(turn);
  await stageRows(turn, run, records);
  await publishStaged(turn, run);
}

async function readRows({ context, site }: Turn, file: string): Promise<Extracted[] | InputError> {
  try {
    const records = await context.engine.run('readPriceList', file, site.fields, site.settings);
    if (records.length > 0 || site.config.allowEmpty) return records;
    return new InputError('no-records', `${basename(file)} has no rows. If that is right, set allowEmpty.`);
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

/** Half a file reads as fewer rows, and its last price may lack digits. */
async function readSavedRows(turn: Turn, file: string): Promise<Extracted[] | InputError> {
  const look = (): Promise<{ size: number; mtimeMs: number }> => stat(file).catch(() => ({ size: -1, mtimeMs: 0 }));
  for (let reading = 0; reading < MAX_READINGS; reading++) {
    const before = await look();
    const rows = await readRows(turn, file);
    const age = Math.max(0, Date.now() - before.mtimeMs);
    if (age < QUIET_MS) await sleep(QUIET_MS - age);
    const after = await look();
    if (after.size === before.size && after.mtimeMs === before.mtimeMs) return rows;
  }
  return new InputError('bad-file', `${basename(file)} is still being written.`);
}

/** The harvest of a site that is a CSV file. It has no wrapper, and a file that cannot be read changes nothing. */
export async function harvestFile(turn: Turn, file: string): Promise<void> {
  const { site, state } = turn;
  const began = new Date();
  const run: Run = {
    ...{ id: await numberRun(turn), at: began.toISOString(), durationMs: 0, wrapper: state.current ?? 0 },
    verdict: { status: 'healthy', reasons: [] },
    outcome: 'skipped',
    ...{ complete: false, pages: 1, records: 0, fill: {}, warnings: [], ...noChanges() },
  };
  await turn.commit([clearProblem(site)]);
  const rows = await readSavedRows(turn, file);
  if (rows instanceof InputError)
    run.verdict = { status: 'unavailable', reasons: [{ code: rows.code, message: rows.message }] };
  else await publishRows(turn, run, rows);
  state.totals.runs[run.verdict.status] = (state.totals.runs[run.verdict.status] ?? 0) + 1;
  run.durationMs = Date.now() - began.getTime();
  await recordRun(turn, run, []);
}
