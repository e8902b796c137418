import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { FieldName } from './field-name.js';
import type { Slot } from './slots.js';
import { ValueEditor, withPicked } from './value-editor.js';

export interface Correction {
  field: string;
  value: string | string[];
}

interface Correcting {
  picking?: Slot;
  onPick(readings: string[]): void;
  /** The fields to choose from, and the value picked. */
  controls: VNode;
}

/** Choosing one field and clicking its right value: the same for a site's wrapper and for a proposal. */
export function useCorrection(slots: Slot[], onCorrect: (correction?: Correction) => void): Correcting {
  const [state, setState] = useState({ path: '', texts: [] as string[], readings: [] as string[] });
  const picking = slots.find((slot) => slot.path === state.path);

  function update(changes: Partial<typeof state>): void {
    const { path, texts } = { ...state, ...changes };
    setState({ ...state, ...changes });
    onCorrect(texts.length > 0 ? { field: path, value: picking?.many ? texts : texts[0] } : undefined);
  }

  const choose = (slot: Slot): void => update({ path: slot === picking ? '' : slot.path, texts: [], readings: [] });
  return {
    picking,
    onPick: (readings) => picking && update({ readings, texts: withPicked(picking, state.texts, readings[0]) }),
    controls: (
      <div class="correction">
        <div class="row" role="group" aria-label="The field to correct">
          {slots.map((slot, index) => (
            <button type="button" class="button" aria-pressed={slot === picking} onClick={() => choose(slot)}>
              <FieldName name={slot.path} index={index} />
            </button>
          ))}
        </div>
        {picking && <ValueEditor slot={picking} {...state} onChange={(texts) => update({ texts })} />}
      </div>
    ),
  };
}
