import type { VNode } from 'preact';
import { Labelled, Select } from '../../components/inputs.js';
import { HOURLY } from '../../components/schedule.js';
import type { SiteSettings } from '../../components/site-form.js';

export const NAME_RULE = {
  pattern: '[A-Za-z0-9][\\w\\-]{0,63}',
  title: 'Up to 64 letters, digits, "-" and "_".',
  required: true,
};

export const nameFromAddress = (url: string): string =>
  new URL(url).host
    .replace(/^www\./, '')
    .replace(/\W+/g, '-')
    .replace(/^-|-$/g, '')
    .slice(0, 64);

export const usualSettings = (): SiteSettings => ({
  schedule: HOURLY,
  timezone: Intl.DateTimeFormat().resolvedOptions().timeZone,
});

/** Undefined until the daemon has said that a removed site had the name, and then empty until a person chooses. */
export type Former = undefined | '' | 'keep' | 'purge';

const FORMER: [NonNullable<Former>, string][] = [
  ['', 'Leave them, and take another name'],
  ['purge', 'Purge them, and publish their removal'],
  ['keep', 'Keep them: it is the same shop at a new address'],
];

export function FormerChoice({ value, onChoose }: { value: Former; onChoose(value: Former): void }): VNode | null {
  const label = "The removed site's records";
  return value === undefined ? null : (
    <Labelled label={label}>
      <Select label={label} options={FORMER} value={value} onChoose={onChoose} />
    </Labelled>
  );
}
