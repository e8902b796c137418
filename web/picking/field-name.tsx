import type { VNode } from 'preact';
import { hueOf } from './slots.js';

/** A field's name beside the colour that its values have on the page. */
export const FieldName = ({ name, index }: { name: string; index: number }): VNode => (
  <span class="field-name" style={{ '--hue': hueOf(index) }}>
    <span class="clip">{name}</span>
  </span>
);
