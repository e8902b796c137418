import { changedFields, type Change } from '../src/changes/change.js';
import { timeText, valueText } from './daemon-text.js';

/** One line: the whole record, or for a change its first field and what differs. */
export function changeText({ at, site, op, cause, data, before, stale }: Change): string {
  const values = Object.values(data ?? before ?? {}).map(valueText);
  const differences = (data && before ? changedFields(before, data) : []).map(
    (name) => `${name}: ${valueText(before![name]) || '(none)'} -> ${valueText(data![name]) || '(none)'}`,
  );
  const notes = [...(cause === 'site' ? [] : [`[${cause}]`]), ...(stale ? [`[stale: ${stale.join(', ')}]`] : [])];
  const content = differences.length > 0 ? [values[0], ...differences] : values;
  return [timeText(at), site, op.padEnd(7), ...content, ...notes].join('  ');
}
