import type { Sighting } from '../../src/changes/change.js';
import { withFieldsOf, without } from '../../src/changes/changed-fields.js';
import { digestOfText } from '../../src/changes/digest.js';
import { detailStore } from '../../src/store/details.js';
import { readStatus } from '../../src/store/site-status.js';
import type { WantedDetail } from '../harvest/detail-pages.js';
import { detailOf, type Site } from '../site.js';
import type { Turn } from '../turn.js';

type Batch = Map<string, Sighting[]>;

/** The detail pages of a batch of records. Listings that show one product differently give one and the same digest. */
export function wantedDetails(site: Site, batch: Batch): WantedDetail[] {
  const digests = new Map<string, string>();
  for (const { data } of [...batch.values()].flat()) {
    const link = data[site.config.detail!.link];
    if (typeof link !== 'string') continue;
    const digest = digestOfText(JSON.stringify(without(data, site.ignored)));
    if (!digests.has(link) || digest < digests.get(link)!) digests.set(link, digest);
  }
  return [...digests].map(([link, digest]) => ({ link, digest }));
}

/** Gives the step that adds the values of detail pages to staged records, or lists them as stale. */
export async function detailMerger({ context: { redis }, site }: Turn): Promise<(batch: Batch) => Promise<void>> {
  const detail = detailOf(site);
  if (!detail) return async () => {};
  const names = Object.keys(detail.fields);
  const { withdrawn } = (await readStatus(redis, detail)).state;

  return async (batch) => {
    const wanted = wantedDetails(site, batch);
    const stored = await detailStore(redis, site).get(wanted.map(({ link }) => link));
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
