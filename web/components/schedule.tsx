import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Labelled, Select } from './inputs.js';

export const HOURLY = '0 * * * *';
const CUSTOM = 'custom';

const PRESETS: [cron: string, label: string][] = [
  ['*/15 * * * *', 'Every 15 minutes'],
  [HOURLY, 'Every hour'],
  ['0 */6 * * *', 'Every 6 hours'],
  ['0 6 * * *', 'Every day at 06:00'],
  ['0 6 * * 1', 'Every Monday at 06:00'],
];

export const nameOfSchedule = (cron: string): string | undefined => PRESETS.find(([preset]) => preset === cron)?.[1];

export function ScheduleInput({ value, onChange }: { value: string; onChange(cron: string): void }): VNode {
  const [custom, setCustom] = useState(!nameOfSchedule(value));
  function choose(option: string): void {
    setCustom(option === CUSTOM);
    if (option !== CUSTOM) onChange(option);
  }
  const options: typeof PRESETS = [...PRESETS, [CUSTOM, 'A cron expression…']];
  return (
    <>
      <Labelled label="Schedule">
        <Select label="Schedule" options={options} value={custom ? CUSTOM : value} onChoose={choose} />
      </Labelled>
      {custom && (
        <Labelled label="Cron expression">
          <input class="mono" required value={value} onInput={(event) => onChange(event.currentTarget.value)} />
        </Labelled>
      )}
    </>
  );
}
