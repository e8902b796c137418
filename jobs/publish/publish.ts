import { ageAmendments, type Unread } from '../../src/changes/amendment.js';
import { applyAnswers, type Sighting, type StoredRecord } from '../../src/changes/change.js';
import { diffGroup, keyAt, type DiffTerms, type GroupChange } from '../../src/changes/diff-group.js';
import type { Answer } from '../../src/engine/profile/wrapper.js';
import { isGroup } from '../../src/engine/values/fields.js';
import type { Run, Warning } from '../../src/lifecycle/run.js';
import { noteSeen } from '../../src/store/last-seen.js';
import { movedAmong, readGroups } from '../../src/store/records.js';
import { readStatus } from '../../src/store/site-status.js';
import { readStaged } from '../../src/store/staging.js';
import { writeChanges } from '../../src/store/changes.js';
import { keyFields, linkField, nameOf, type Site } from '../site.js';
import type { Turn } from '../turn.js';
import { detailMerger } from './merge-details.js';
import { removeMissing, type RemovalWitnesses } from './removals.js';
import { newcomersOf } from './renames.js';

/** What speaks for a run's changes, besides its verdict. */
export interface Witnesses extends RemovalWitnesses {
  /** They release the staged values that were in doubt. */
  answers?: Answer[];
  /** Groups that are not added, since their listings do not count them. */
  uncounted?: Set<string>;
}

/** What comparing the staged records with the stored ones has shown. */
interface Survey {
  /** Stored records that the run showed again. */
  kept: number;
  /** The keys of records that the run did not show, though it showed others of their group. */
  namesakes: Set<string>;
  sharingKeys: number;
  conflicts: { count: number; first?: StoredRecord };
  unread: Unread;
}

async function write({ context, site, lease }: Turn, run: Run, batch: GroupChange[]): Promise<void> {
  await writeChanges(context.redis, site, lease, batch, context.config().retention.recordHistory);
  for (const { changes } of batch) for (const { op } of changes) if (op !== 'snapshot') run[op]++;
}

/** Listings word their texts as they like. They have no such freedom with a figure or with stock. */
function disputedFacts({ recordFields }: Site, { conflict = [] }: StoredRecord): string[] {
  return conflict.filter((name) => {
    const field = recordFields[name];
    return field && !isGroup(field) && ['price', 'number', 'choice'].includes(field.type);
  });
}

async function addAndChange(
  turn: Turn,
  run: Run,
  terms: DiffTerms,
  before: number,
  { answers = [], uncounted }: Witnesses,
): Promise<Survey> {
  const { context, site } = turn;
  const { redis } = context;
  const unread: Unread = { awaited: new Set(terms.stale), failed: new Set() };
  const survey: Survey = { kept: 0, namesakes: new Set(), sharingKeys: 0, conflicts: { count: 0 }, unread };
  const mergeDetails = await detailMerger(turn, unread);

  async function* compared(only?: string[]): AsyncGenerator<[string, Sighting[], StoredRecord[]][]> {
    for await (const staged of readStaged(redis, site, only)) {
      await mergeDetails(staged);
      for (const sightings of staged.values()) for (const sighting of sightings) applyAnswers(sighting, answers);
      const stored = await readGroups(redis, site, [...staged.keys()]);
      yield [...staged].map(([group, sightings], at) => [group, sightings, stored[at]]);
    }
  }

  async function publish(batch: [string, Sighting[], StoredRecord[]][]): Promise<void> {
    const growing = before > 0 ? batch.filter(([, sightings, stored]) => sightings.length > stored.length) : [];
    const wanted = growing.flatMap(([group, sightings]) => [group, ...sightings.map((_, at) => keyAt(group, at + 1))]);
    const movedKeys = await movedAmong(redis, site, wanted);
    const diffs = batch.map(([group, sightings, stored]) => {
      const diff = diffGroup(group, stored, sightings, terms, movedKeys);
      const shown = diff.records.length - diff.gone.length;
      survey.kept += stored.length - diff.gone.length;
      for (const key of diff.gone) survey.namesakes.add(key);
      if (shown > 1) survey.sharingKeys += shown;
      for (const record of diff.records) {
        if (!record.conflict || disputedFacts(site, record).length === 0) continue;
        survey.conflicts.count++;
        survey.conflicts.first ??= record;
      }
      return diff;
    });
    await write(
      turn,
      run,
      diffs.filter(({ touched }) => touched),
    );
  }

  // Whether a new name is a new record shows only when it is known which records are missing.
  const newcomers = newcomersOf(turn);
  for await (const batch of compared()) {
    const waiting = before > 0 ? batch.filter(([, , stored]) => stored.length === 0) : [];
    for (const [group, sightings] of waiting) newcomers.add(group, sightings);
    await publish(batch.filter((each) => !waiting.includes(each)));
  }
  if (newcomers.groups.length > 0 && survey.kept < before) await newcomers.followRenames();
  for await (const batch of compared(newcomers.groups)) {
    await publish(batch.filter(([group, , stored]) => stored.length > 0 || !uncounted?.has(group)));
  }
  return survey;
}

function warningsOf(site: Site, complete: boolean, { sharingKeys, conflicts: { count, first } }: Survey): Warning[] {
  const warnings: Warning[] = [];
  if (sharingKeys > 0) {
    const message = `${sharingKeys} different records share their key (${keyFields(site).join(', ')}) with another. All are kept, but a further field in the key would tell them apart more surely.`;
    warnings.push({ code: 'weak-key', message });
  }
  if (first && complete) {
    const example = `the ${disputedFacts(site, first).join(' and ')} of "${nameOf(site, first.data) ?? first.key}"`;
    const message = `Records that two listings show with different values: ${count}, such as ${example}. It follows ${first.url}`;
    warnings.push({ code: 'conflict', message });
  }
  return warnings;
}

/**
 * Publishes how the staged records differ from the stored ones, and counts it in `run`. The caller commits.
 * Returns the groups of the missing records that stay for want of a witness, if they were looked at.
 */
export async function publishStaged(turn: Turn, run: Run, witnesses: Witnesses = {}): Promise<Set<string> | undefined> {
  const { context, site, state } = turn;
  const terms: DiffTerms = {
    site: site.name,
    run: run.id,
    wrapper: run.wrapper,
    complete: run.complete && !witnesses.unaccounted?.size,
    ignored: site.ignored,
    stale: run.verdict.stale ?? [],
    link: linkField(site),
    amendments: state.amendments,
  };
  const status = await readStatus(context.redis, site);
  const before = site.shadow ? status.shadowRecords : status.records;
  const survey = await addAndChange(turn, run, terms, before, witnesses);
  // Namesakes that differ only in a stale field look like one record, so none of them is known to be gone.
  const spared = terms.stale.length > 0 ? survey.namesakes.size : 0;
  const loss = {
    before,
    lost: before - survey.kept - spared,
    namesakes: spared > 0 ? new Set<string>() : survey.namesakes,
  };
  const kept = await removeMissing(turn, run, { terms, loss, write: (batch) => write(turn, run, batch) }, witnesses);
  const unseen = { count: before - survey.kept - run.removed, namesakes: survey.namesakes };
  await noteSeen(context.redis, site, turn.lease, run.at, unseen);

  if ((kept ?? witnesses.unaccounted)?.size) run.complete = false;
  run.warnings.push(...warningsOf(site, run.complete, survey));
  state.amendments = ageAmendments(state.amendments, run.complete && kept !== undefined && spared === 0, survey.unread);
  state.lastPublished = { at: run.at, pages: run.complete ? run.pages : (state.lastPublished?.pages ?? run.pages) };
  for (const op of ['added', 'changed', 'removed'] as const) state.totals[op] += run[op];
  run.outcome = site.shadow ? 'shadow' : 'published';
  return kept;
}
