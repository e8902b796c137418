import type { VNode } from 'preact';
import type { RecordData } from '../../src/engine/values/fields.js';
import { formatValue, formatMoment, formatRelative } from '../format.js';

/** A harvested value. It is always text, and never a link: its site is a stranger. */
export function Value({ of }: { of: RecordData[string] | undefined }): VNode {
  const text = formatValue(of);
  return text ? (
    <bdi class="value clip" title={text}>
      {text}
    </bdi>
  ) : (
    <span class="faint" role="img" aria-label="Missing">
      –
    </span>
  );
}

export const Changed = ({ from, to }: Record<'from' | 'to', RecordData[string] | undefined>): VNode => (
  <span class="changed">
    <del>
      <Value of={from} />
    </del>
    <ins>
      <Value of={to} />
    </ins>
  </span>
);

/** Every view renders again at least at the periodic refresh, which keeps this true. */
export const Time = ({ at }: { at?: string }): VNode =>
  at ? (
    <time dateTime={at} title={formatMoment(at)}>
      {formatRelative(at, Date.now())}
    </time>
  ) : (
    <span class="faint">–</span>
  );
