import type { Unread } from '../../src/changes/amendment.js';
import { withFieldsOf, type Sighting } from '../../src/changes/change.js';
import { contentDigest } from '../../src/changes/churn.js';
import { digestOf } from '../../src/changes/digest.js';
import { detailStore, type StoredDetail } from '../../src/store/details.js';
import { readStatus } from '../../src/store/site-status.js';
import type { WantedDetail } from '../harvest/fetch/details.js';
import { detailOf, nameOf, type Site } from '../site.js';
import type { Turn } from '../turn.js';

type Batch = Map<string, Sighting[]>;

/** Names a detail wrapper and its settings. */
export const detailTag = (detail: Site, version?: number): string => digestOf([version, detail.settings]);

/** The detail pages of a batch of records. Listings that show one product differently give one and the same digest. */
export function wantedDetails(site: Site, batch: Batch): WantedDetail[] {
  const wanted = new Map<string, WantedDetail>();
  for (const { data } of [...batch.values()].flat()) {
    const link = data[site.config.detail!.link];
    if (typeof link !== 'string') continue;
    const digest = contentDigest(data, site.ignored);
    if (!wanted.has(link) || digest < wanted.get(link)!.digest)
      wanted.set(link, { link, digest, name: nameOf(site, data) });
  }
  return [...wanted.values()];
}

/**
 * Gives the step that adds the values of detail pages to staged records, or lists them as stale. It notes in `unread`
 * the fields that the present detail wrapper has yet to read.
 */
export async function detailMerger(
  { context: { redis }, site }: Turn,
  unread: Unread,
): Promise<(batch: Batch) => Promise<void>> {
  const detail = detailOf(site);
  if (!detail) return async () => {};
  const names = Object.keys(detail.fields);
  const { withdrawn, current: version } = (await readStatus(redis, detail)).state;
  const tag = detailTag(detail, version);

  function noteUnread(stored?: StoredDetail): void {
    if (!stored?.values) return;
    if (stored.tag !== tag) names.forEach((name) => unread.awaited.add(name));
    else if (stored.failed) names.forEach((name) => unread.failed.add(name));
    else stored.values.stale?.forEach((name) => unread.awaited.add(name));
  }

  return async (batch) => {
    const wanted = wantedDetails(site, batch);
    const stored = await detailStore(redis, site).get(wanted.map(({ link }) => link));
    stored.forEach(noteUnread);
    const current = new Map(
      wanted.map(({ link, digest }, at) => {
        const { values, failed, digest: seen } = stored[at] ?? {};
        return [link, values && !failed && seen === digest && !withdrawn.includes(values.version) ? values : undefined];
      }),
    );
    for (const sighting of [...batch.values()].flat()) {
      const link = sighting.data[site.config.detail!.link];
      if (typeof link !== 'string') continue;
      const values = current.get(link);
      if (values) sighting.data = withFieldsOf(sighting.data, values.data, names);
      sighting.stale = [...(sighting.stale ?? []), ...(values ? (values.stale ?? []) : names)];
    }
  };
}
