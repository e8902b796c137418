import { causeOfPresence } from '../../src/changes/amendment.js';
import type { StoredRecord } from '../../src/changes/change.js';
import { removeFromGroup, type DiffTerms, type GroupChange } from '../../src/changes/diff-group.js';
import { digestOfText } from '../../src/changes/digest.js';
import type { Run } from '../../src/lifecycle/run.js';
import { pruneHistories, writeChanges } from '../../src/store/changes.js';
import { readLastSeen } from '../../src/store/last-seen.js';
import { parseGroup, readGroups, scanGroups } from '../../src/store/records.js';
import { siteRegister } from '../../src/store/registry.js';
import { withoutStaged } from '../../src/store/staging.js';
import type { Context } from '../context.js';
import { unscheduleSite } from '../reconcile.js';
import type { Site } from '../site.js';
import { withTurn, type Turn } from '../turn.js';
import type { StillShown } from './still-shown.js';

/** What a run knows of the records that it lacks. With none of it, a complete run is witness enough. */
export interface RemovalWitnesses {
  shown?: StillShown;
  /** The groups that a listing held which did not add up in this run. */
  unaccounted?: Set<string>;
  /** Where each record has a page of its own, that alone decides. */
  isGone?(record: StoredRecord): boolean;
  /** Gives those of the records that their own pages show to be gone. */
  goneByOwnPage?(records: StoredRecord[]): Promise<StoredRecord[]>;
}

/** How the stored records compare with the run's. */
export interface Loss {
  before: number;
  lost: number;
  /** The keys of records that the run did not show, though it showed others of their group. */
  namesakes: Set<string>;
}

interface Suspect {
  group: string;
  record: StoredRecord;
  /** The highest is asked first: those that went missing last, and among them others in each run. */
  rank: string;
}

type Writer = (batch: GroupChange[]) => Promise<void>;

/** Own pages a run. */
const MAX_LOOKS = 20;

/** The groups with records that the run lacks, in batches. */
async function* missingRecords(
  { context: { redis }, site }: Turn,
  namesakes: Set<string>,
): AsyncGenerator<{ group: string; stored: StoredRecord[]; missing: StoredRecord[] }[]> {
  for await (const groups of scanGroups(redis, site)) {
    const unseen = new Set(await withoutStaged(redis, site, [...groups.keys()]));
    yield [...groups].flatMap(([group, json]) => {
      const stored = unseen.has(group) || namesakes.size > 0 ? parseGroup(json) : [];
      const missing = stored.filter(({ key }) => unseen.has(group) || namesakes.has(key));
      return missing.length > 0 ? { group, stored, missing } : [];
    });
  }
}

const isMost = ({ before, lost }: Loss): boolean => lost * 2 > before;

/** The loss of most records needs a second complete run. Says whether this one has to wait for that. */
function awaitsSecondRun({ state }: Turn, run: Run, loss: Loss, isRekeyed: boolean): boolean {
  const isMassLoss = isMost(loss) && !isRekeyed;
  const waits = isMassLoss && !state.massLoss;
  // An incomplete run neither shows a loss nor, unless it finds the records again, disproves one.
  if (run.complete || !isMassLoss) state.massLoss = run.complete && isMassLoss;
  if (run.complete && waits) {
    const message = `${loss.lost} of ${loss.before} records are gone. They are removed if the next complete run lacks them too.`;
    run.warnings.push({ code: 'mass-loss', message });
  }
  return waits;
}

/**
 * Removes the missing records for which there is a witness: a complete run in which their listings added up, or else
 * their own pages. Returns the groups of those that stay for want of one, or undefined if none was looked at.
 */
export async function removeMissing(
  turn: Turn,
  run: Run,
  { terms, loss, write }: { terms: DiffTerms; loss: Loss; write: Writer },
  { shown, unaccounted, goneByOwnPage, isGone }: RemovalWitnesses,
): Promise<Set<string> | undefined> {
  const { context, site, state } = turn;
  // New rules for the key gave the same records other names. Those under the old names are no loss of the site's.
  // A few that come while a few go prove no such thing, and need the usual witnesses.
  const isRekeyed = causeOfPresence(terms.amendments) !== 'site' && isMost(loss) && run.added * 2 >= loss.lost;
  if (!isGone && awaitsSecondRun(turn, run, loss, isRekeyed)) return undefined;
  const kept = new Set<string>();
  if (loss.lost === 0) return kept;
  if (!run.complete && !goneByOwnPage && !isGone) return undefined;

  const removal = (group: string, stored: StoredRecord[], gone: StoredRecord[]): GroupChange =>
    removeFromGroup(
      group,
      stored,
      gone.map(({ key }) => key),
      terms,
      run.at,
    );
  let suspects: Suspect[] = [];
  for await (const batch of missingRecords(turn, loss.namesakes)) {
    const removals: GroupChange[] = [];
    const unwitnessed: Omit<Suspect, 'rank'>[] = [];
    for (const { group, stored, missing } of batch) {
      const unlisted = missing.filter(isGone ?? (({ data }) => isRekeyed || !shown?.spares(data)));
      if (unlisted.length === 0) continue;
      if (isGone || (run.complete && (isRekeyed || !unaccounted?.has(group))))
        removals.push(removal(group, stored, unlisted));
      else unwitnessed.push(...unlisted.map((record) => ({ group, record })));
    }
    await write(removals);
    const seen = await readLastSeen(
      context.redis,
      site,
      unwitnessed.map(({ record }) => record),
    );
    for (const [at, each] of unwitnessed.entries()) {
      kept.add(each.group);
      suspects.push({ ...each, rank: seen[at] + digestOfText(run.id + each.record.key) });
    }
    suspects = suspects.sort((a, b) => (a.rank < b.rank ? 1 : -1)).slice(0, MAX_LOOKS);
  }

  const gone = suspects.length > 0 ? await goneByOwnPage?.(suspects.map(({ record }) => record)) : [];
  // A full sample in which no page is left speaks for the rest of what the listings lack.
  if (run.complete && gone?.length === MAX_LOOKS) return removeMissing(turn, run, { terms, loss, write }, { shown });
  for (const { group, record } of suspects.filter((each) => gone?.includes(each.record))) {
    const [stored] = await readGroups(context.redis, site, [group]);
    await write([removal(group, stored, [record])]);
    kept.delete(group);
  }
  await pruneHistories(context.redis, site, turn.lease);
  if (run.complete) {
    state.massLoss &&= kept.size > 0;
    run.warnings.push(...(shown?.warnings() ?? []));
  }
  return kept;
}

/** Consumers are told, so that replaying the stream still gives the state that Rewrap has. */
export async function removeAllRecords({ context, site, lease, state }: Turn): Promise<number> {
  const set = { ...site, shadow: false };
  const amendments = [{ cause: 'schema' as const, runs: 0 }];
  const terms = { site: site.name, run: 'purge', wrapper: state.current ?? state.versions, amendments };
  let removed = 0;
  for await (const groups of scanGroups(context.redis, set)) {
    const batch = [...groups].map(([group, json]) => {
      const records = parseGroup(json);
      removed += records.length;
      return removeFromGroup(
        group,
        records,
        records.map(({ key }) => key),
        terms,
        new Date().toISOString(),
      );
    });
    await writeChanges(context.redis, set, lease, batch, 1);
  }
  return removed;
}

/** A site with `urls` leaves its pages to its shops, and a shop may have lost its last one. */
export const hasNoPages = ({ config, partOf }: Site): boolean =>
  config.urls !== undefined || (partOf !== undefined && config.start.length === 0);

/** Removes the records of a site that has no pages of its own any more. A shop then goes too. */
export async function dropRecords(context: Context, site: Site): Promise<void> {
  const { redis } = context;
  await withTurn(context, site, 'publishing', removeAllRecords);
  const entry = await siteRegister.read(redis, site.name);
  if (!entry?.partOf || entry.settings.start.length > 0) return;
  await siteRegister.save(redis, site.name, { ...entry, removed: true });
  await unscheduleSite(context, site.name);
}
