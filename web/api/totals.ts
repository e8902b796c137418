import { useEffect } from 'preact/hooks';
import type { SiteList } from '../../src/server/schemas/sites.js';
import { observable } from '../observable.js';

/** The sidebar's counts. Listing a thousand sites is the daemon's dearest answer, so the overview shares its own. */
export const siteTotals = observable<SiteList['totals'] | undefined>(undefined);

export function useSharedTotals(list?: SiteList): void {
  useEffect(() => list && siteTotals.set(list.totals), [list]);
}
