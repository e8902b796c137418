import { removeFromGroup } from '../../src/changes/diff-group.js';
import { parseGroup, scanGroups } from '../../src/store/records.js';
import { siteRegister } from '../../src/store/registry.js';
import { writeChanges } from '../../src/store/changes.js';
import type { Context } from '../context.js';
import { unscheduleSite } from '../reconcile.js';
import type { Site } from '../site.js';
import { withTurn, type Turn } from '../turn.js';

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
