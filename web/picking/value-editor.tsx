import { X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { Button } from '../components/button.js';
import { hueOf, type Picked, type Slot } from './slots.js';

interface ValueEditorProps {
  slot: Slot;
  values: Picked[];
  /** What the last click for this field may have meant. */
  readings?: Picked[];
  onChange(values: Picked[]): void;
  onFocus?(): void;
}

/** A field's values after a click: a further one where it has many, else this one alone. */
export const withPicked = (slot: Slot, values: Picked[], picked: Picked): Picked[] =>
  slot.many ? [...values.filter(({ text, at }) => text !== picked.text || at !== picked.at), picked] : [picked];

/** The values picked for one field. They can be typed over, or swapped for another reading of the click. */
export function ValueEditor({ slot, values, readings = [], onChange, onFocus }: ValueEditorProps): VNode {
  const texts = values.map(({ text }) => text);
  const replace = (index: number, text: string, at = values[index]?.at ?? ''): void =>
    onChange(values.toSpliced(index, 1, { text: text.trim(), at }).filter((value) => value.text));
  const shown = slot.many || texts.length === 0 ? [...texts, ''] : texts.slice(0, 1);
  const others = texts.length > 0 ? readings.filter(({ text }) => !texts.includes(text)) : [];
  // Kept until the input is left, so that an answer from the daemon does not wipe it.
  const typed = useRef<Record<number, string>>({});
  return (
    <div class="value-editor">
      {shown.map((text, index) => (
        <div class="value-input">
          <input
            aria-label={index === 0 ? `Value of ${slot.path}` : `Value ${index + 1} of ${slot.path}`}
            placeholder={index === 0 ? 'Click it on the page, or type it' : 'Click another, or go on'}
            value={typed.current[index] ?? text}
            onFocus={onFocus}
            onInput={(event) => (typed.current[index] = event.currentTarget.value)}
            onChange={(event) => {
              typed.current = {};
              replace(index, event.currentTarget.value);
            }}
          />
          {text && <Button kind="quiet" icon={X} label={`Clear ${slot.path}`} onClick={() => replace(index, '')} />}
        </div>
      ))}
      {others.length > 0 && (
        <div class="readings" role="group" aria-label="Other readings of the click">
          <span class="faint">or</span>
          {others.map(({ text, at }) => (
            <button type="button" class="chip clip" title={text} onClick={() => replace(texts.length - 1, text, at)}>
              {text}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}

/** A field's name beside the colour that its values have on the page. */
export const FieldName = ({ name, index }: { name: string; index: number }): VNode => (
  <span class="field-name" style={{ '--hue': hueOf(index) }}>
    <span class="clip">{name}</span>
  </span>
);
