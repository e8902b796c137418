import { ageAmendments, type Unread } from '../../src/changes/amendment.js';
import { diffGroup, removeFromGroup, type DiffTerms, type GroupChange } from '../../src/changes/diff-group.js';
import type { Run } from '../../src/lifecycle/run.js';
import { pruneHistories } from '../../src/store/history.js';
import { noteSeen } from '../../src/store/last-seen.js';
import { parseGroup, readGroups, scanGroups } from '../../src/store/records.js';
import { readStatus } from '../../src/store/site-status.js';
import { BATCH_SIZE, readStaged, withoutStaged } from '../../src/store/staging.js';
import { writeChanges } from '../../src/store/write-changes.js';
import { isGroup } from '../../src/engine/values/fields.js';
import { keyFields, type Site } from '../site.js';
import type { Turn } from '../turn.js';
import { unreadDetailFinder } from '../harvest/harvest-details.js';
import { detailMerger } from './merge-details.js';
import type { StillShown } from '../harvest/still-shown.js';

/** What comparing the staged records with the stored ones has shown. */
interface Survey {
  /** Stored records that the run showed again. */
  kept: number;
  /** By group, the keys of records that the run did not show, though it showed others of that group. */
  goneNamesakes: Map<string, string[]>;
  sharingKeys: number;
  unread: Unread;
}

function linkField({ fields, config }: Site): string | undefined {
  const links = Object.entries(fields).filter(([, field]) => !isGroup(field) && field.type === 'url' && !field.many);
  return config.detail?.link ?? links[0]?.[0];
}

async function write({ context, site, lease }: Turn, run: Run, batch: GroupChange[]): Promise<void> {
  await writeChanges(context.redis, site, lease, batch, context.config().retention.recordHistory);
  for (const { changes } of batch) for (const { op } of changes) if (op !== 'snapshot') run[op]++;
}

async function addAndChange(turn: Turn, run: Run, terms: DiffTerms): Promise<Survey> {
  const { context, site } = turn;
  const unread: Unread = { awaited: new Set(terms.stale), failed: new Set() };
  const survey: Survey = { kept: 0, goneNamesakes: new Map(), sharingKeys: 0, unread };
  const findUnreadDetails = await unreadDetailFinder(turn, unread);
  const mergeDetails = await detailMerger(turn);
  for await (const staged of readStaged(context.redis, site)) {
    await findUnreadDetails(staged);
    await mergeDetails(staged);
    const stored = await readGroups(context.redis, site, [...staged.keys()]);
    const diffs = [...staged].map(([group, sightings], at) => diffGroup(group, stored[at], sightings, terms));
    diffs.forEach(({ group, records, gone }, at) => {
      survey.kept += stored[at].length - gone.length;
      if (gone.length > 0) survey.goneNamesakes.set(group, gone);
      if (records.length - gone.length > 1) survey.sharingKeys += records.length - gone.length;
    });
    await write(
      turn,
      run,
      diffs.filter(({ touched }) => touched),
    );
  }
  return survey;
}

async function remove(
  turn: Turn,
  run: Run,
  terms: DiffTerms,
  goneNamesakes: Survey['goneNamesakes'],
  shown?: StillShown,
): Promise<void> {
  const { context, site } = turn;
  const namesakes = [...goneNamesakes];
  while (namesakes.length > 0) {
    const batch = namesakes.splice(0, BATCH_SIZE);
    const stored = await readGroups(
      context.redis,
      site,
      batch.map(([group]) => group),
    );
    await write(
      turn,
      run,
      batch.map(([group, keys], at) => {
        const gone = stored[at].filter(({ key, data }) => keys.includes(key) && !shown?.spares(data));
        return removeFromGroup(
          group,
          stored[at],
          gone.map(({ key }) => key),
          terms,
          run.at,
        );
      }),
    );
  }
  for await (const groups of scanGroups(context.redis, site)) {
    const unseen = await withoutStaged(context.redis, site, [...groups.keys()]);
    const removals = unseen.map((group) => {
      const records = parseGroup(groups.get(group)!);
      return removeFromGroup(
        group,
        records,
        records.filter(({ data }) => !shown?.spares(data)).map(({ key }) => key),
        terms,
        run.at,
      );
    });
    await write(turn, run, removals);
  }
  await pruneHistories(context.redis, site, turn.lease);
  run.warnings.push(...(shown?.warnings() ?? []));
}

/** Publishes how the staged records differ from the stored ones, and counts it in `run`. The caller commits. */
export async function publishStaged(turn: Turn, run: Run, shown?: StillShown): Promise<void> {
  const { context, site, state } = turn;
  const terms: DiffTerms = {
    site: site.name,
    run: run.id,
    wrapper: run.wrapper,
    complete: run.complete,
    ignored: site.ignored,
    stale: run.verdict.stale ?? [],
    link: linkField(site),
    amendments: state.amendments,
  };
  const status = await readStatus(context.redis, site);
  const before = site.shadow ? status.shadowRecords : status.records;
  const { kept, goneNamesakes, sharingKeys, unread } = await addAndChange(turn, run, terms);
  const namesakes = new Set([...goneNamesakes.values()].flat());
  // Namesakes that differ only in a stale field look like one record, so none of them is known to be gone.
  const spared = terms.stale.length > 0 ? namesakes.size : 0;
  if (spared > 0) goneNamesakes.clear();
  const lost = before - kept - spared;

  const isMassLoss = lost * 2 > before;
  const mayRemove = run.complete && (!isMassLoss || state.massLoss === true);
  if (mayRemove && lost > 0) await remove(turn, run, terms, goneNamesakes, shown);
  await noteSeen(context.redis, site, turn.lease, run.at, { count: before - kept - run.removed, namesakes });
  // An incomplete run neither shows a loss nor, unless it finds the records again, disproves one.
  if (run.complete || !isMassLoss) state.massLoss = run.complete && !mayRemove;
  if (run.complete && !mayRemove) {
    const message = `${lost} of ${before} records are gone. They are removed if the next complete run lacks them too.`;
    run.warnings.push({ code: 'mass-loss', message });
  }
  if (sharingKeys > 0) {
    const message = `${sharingKeys} different records share their key (${keyFields(site).join(', ')}) with another. All are kept, but a further field in the key would tell them apart more surely.`;
    run.warnings.push({ code: 'weak-key', message });
  }
  state.amendments = ageAmendments(state.amendments, mayRemove && spared === 0, unread);
  state.lastPublished = { at: run.at, pages: run.complete ? run.pages : (state.lastPublished?.pages ?? run.pages) };
  for (const op of ['added', 'changed', 'removed'] as const) state.totals[op] += run[op];
  run.outcome = site.shadow ? 'shadow' : 'published';
}
