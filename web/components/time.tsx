import type { VNode } from 'preact';
import { formatMoment, formatRelative } from '../format.js';

/** Every view renders again at least at the periodic refresh, which keeps this true. */
export const Time = ({ at }: { at?: string }): VNode =>
  at ? (
    <time dateTime={at} title={formatMoment(at)}>
      {formatRelative(at, Date.now())}
    </time>
  ) : (
    <span class="faint">–</span>
  );
