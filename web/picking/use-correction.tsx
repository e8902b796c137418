import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Correction } from '../../src/server/schemas/versions.js';
import { FieldName, ValueEditor, withPicked } from './value-editor.js';
import { outerField, type Picked, type Slot } from './slots.js';

interface Correcting {
  picking?: Slot;
  onPick(readings: Picked[]): void;
  /** The fields to choose from, and the value picked. */
  controls: VNode;
  /** Empties the editor, and tells no one. */
  clear(): void;
}

export const correctionOf = ({ path, many }: Slot, values: Picked[], page?: string): Correction => ({
  field: path,
  value: many ? values.map(({ text }) => text) : values[0].text,
  at: many ? values.map(({ at }) => at) : values[0].at,
  page,
});

interface CorrectionOptions {
  slots: Slot[];
  /** Those that are read elsewhere than on this page. */
  except?: string[];
  /** No values: the field's value was cleared. */
  onChange(slot: Slot, values: Picked[]): void;
  onChoose?(): void;
}

/** Choosing one field and clicking its right value: the same for a site's wrapper and for a proposal. */
export function useCorrection({ slots, except = [], onChange, onChoose }: CorrectionOptions): Correcting {
  const nothing = { values: [] as Picked[], readings: [] as Picked[] };
  const [state, setState] = useState({ path: '', ...nothing });
  const picking = slots.find((slot) => slot.path === state.path);
  const offered = slots.filter((slot) => !except.includes(outerField(slot.path)));

  function change(values: Picked[], readings = state.readings): void {
    setState({ ...state, values, readings });
    onChange(picking!, values);
  }

  function choose(slot: Slot): void {
    setState({ path: slot === picking ? '' : slot.path, ...nothing });
    onChoose?.();
  }

  return {
    picking,
    onPick: (readings) => picking && change(withPicked(picking, state.values, readings[0]), readings),
    clear: () => setState({ ...state, ...nothing }),
    controls: (
      <div class="correction">
        <div class="row" role="group" aria-label="The field to correct">
          {offered.map((slot) => (
            <button type="button" class="button" aria-pressed={slot === picking} onClick={() => choose(slot)}>
              <FieldName name={slot.path} index={slots.indexOf(slot)} />
            </button>
          ))}
        </div>
        {picking && <ValueEditor slot={picking} {...state} onChange={change} />}
      </div>
    ),
  };
}
