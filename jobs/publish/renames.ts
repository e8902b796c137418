import type { Sighting, StoredRecord } from '../../src/changes/change.js';
import { aliasReader } from '../../src/changes/record-key.js';
import { isGroup } from '../../src/engine/values/fields.js';
import { parseGroup, refile, scanGroups } from '../../src/store/records.js';
import { BATCH_SIZE, withoutStaged } from '../../src/store/staging.js';
import { keyFields, linkField, type Site } from '../site.js';
import type { Turn } from '../turn.js';

/** The staged groups under whose names nothing is stored. Each is a new record, or a known one that was renamed. */
export interface Newcomers {
  groups: string[];
  add(group: string, sightings: Sighting[]): void;
  /** Files each stored record that the run shows under another name under that name. */
  followRenames(): Promise<void>;
}

/** A text is corrected. A record with another size, price or address in its key is another record. */
function isKeyedByText(site: Site): boolean {
  return keyFields(site).every((name) => {
    const field = site.recordFields[name];
    return !isGroup(field) && field.type === 'text';
  });
}

export function newcomersOf({ context: { redis }, site, lease }: Turn): Newcomers {
  const aliasesOf = aliasReader(site.key, isKeyedByText(site) ? linkField(site) : undefined);
  const groups: string[] = [];
  /** An alias proves nothing if several records go by it, as variants do by their address. */
  const claims = new Map<string, { groups: Set<string>; bearers: number }>();

  /** The missing records that a newcomer may be, with their groups. It counts the bearers of each alias meanwhile. */
  async function candidates(): Promise<{ from: string; record: StoredRecord; aliases: string[] }[]> {
    const found = [];
    for await (const batch of scanGroups(redis, site)) {
      const missing = new Set(await withoutStaged(redis, site, [...batch.keys()]));
      for (const [from, json] of batch) {
        const records = parseGroup(json);
        const aliases = records.flatMap(({ data }) => aliasesOf(data)).filter((alias) => claims.has(alias));
        for (const alias of aliases) claims.get(alias)!.bearers++;
        if (missing.has(from) && aliases.length > 0) found.push({ from, records, aliases });
      }
    }
    return found.filter(({ records }) => records.length === 1).map((each) => ({ ...each, record: each.records[0] }));
  }

  return {
    groups,
    add(group, sightings) {
      groups.push(group);
      for (const alias of sightings.flatMap(({ data }) => aliasesOf(data))) {
        const claim = claims.get(alias) ?? { groups: new Set(), bearers: 0 };
        claims.set(alias, claim);
        claim.groups.add(group);
      }
    },
    async followRenames() {
      const moves = new Map<string, { from: string; to: string; record: StoredRecord }>();
      for (const { from, record, aliases } of await candidates()) {
        const [to] =
          aliases.map((alias) => claims.get(alias)!).find((claim) => claim.groups.size === 1 && claim.bearers === 1)
            ?.groups ?? [];
        if (to !== undefined && !moves.has(to)) moves.set(to, { from, to, record });
      }
      for (const all = [...moves.values()]; all.length > 0;) await lease.write(refile(site, all.splice(0, BATCH_SIZE)));
    },
  };
}
