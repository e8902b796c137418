import { findTyped } from '../../src/engine/values/find.js';
import { collapsed, isText, linesOf, textNodesOf, textOf, textOfLine } from './page-text.js';
import { namesAnImage, type Picked, type Slot } from './slots.js';
import type { Spot } from './spot.js';

const MAX_READINGS = 4;
const MAX_LENGTH = 2000;
const ELLIPSIS = /\s*(…|\.\.\.)$/;
const LABEL = /^[^:]{1,24}:\s+/;
const SEPARATOR = /[,;|·•，、]|\s(?:[-–—/&]|and)(?:\s|$)/;
const BYLINE = /^\s*by\s/i;
const RAISED_CENTS = /^(\D{0,4}\d+(?:[.,\s]\d{3})*)\|(\d\d\D{0,4})$/;

type Reading = string | null | undefined;

/** The element and its nearest ancestors, from the inside out. */
function outwardFrom(element: Element, levels: number): Element[] {
  const parent = element.parentElement;
  return levels > 1 && parent && parent.localName !== 'body'
    ? [element, ...outwardFrom(parent, levels - 1)]
    : [element];
}

const positionOf = (element: Element): string =>
  element.closest('[data-rewrap-at]')?.getAttribute('data-rewrap-at') ?? '';

function addresses({ element }: Spot, slot: Slot): Picked[] {
  const attributes = ['data-rewrap-url', 'data-rewrap-image'];
  return (namesAnImage(slot.path) ? attributes.reverse() : attributes).flatMap((attribute) => {
    const inside = outwardFrom(element, 5).map((around) => around.querySelector(`[${attribute}]`));
    const holder = [element.closest(`[${attribute}]`), ...inside].find(Boolean);
    const text = holder?.getAttribute(attribute);
    return holder && text ? { text, at: positionOf(holder) } : [];
  });
}

/** A price whose cents are set apart with no decimal mark, as in `18<sup>07</sup>`. */
function withRaisedCents(element: Element): Reading {
  const parts = textNodesOf(element)
    .map((node) => node.data.trim())
    .filter(Boolean);
  const [, units, cents] = RAISED_CENTS.exec(parts.join('|')) ?? [];
  return units && `${units}${units.includes('.') ? ',' : '.'}${cents}`.replaceAll('|', '');
}

function typedValues({ element, text, offset = 0 }: Spot, type: 'price' | 'number' | 'date'): Reading[] {
  const spansIn = (running: string): { value: string; distance: number; marked: boolean }[] =>
    findTyped(type, running).map(({ start, end, marked }) => ({
      value: collapsed(running.slice(start, end)),
      distance: Math.max(start - offset, offset - end, 0),
      marked,
    }));
  const around = outwardFrom(element, 3).map(textOf);
  // A price is often split over elements: the widest one that is nothing but one value holds all of it.
  const whole = around.findLast((running) => spansIn(running)[0]?.value === running);
  const pointedAt = spansIn(text?.data ?? '').sort((a, b) => a.distance - b.distance || +b.marked - +a.marked);
  const nearby = around.map(spansIn).find((spans) => spans.length > 0) ?? [];
  const completed = nearby.find(({ value }) => pointedAt[0] && value.includes(pointedAt[0].value));
  const split = type === 'price' ? outwardFrom(element, 2).map(withRaisedCents) : [];
  return [...split, whole, ...[completed, ...pointedAt, ...nearby].map((span) => span?.value)];
}

/** The part of a running text that the pointer is on: one name of several, say. */
function partAt(running: string, offset: number): string {
  const part = running.slice(0, offset).split(SEPARATOR).at(-1) + running.slice(offset).split(SEPARATOR)[0];
  return part.replace(BYLINE, '');
}

/** A search marks its keyword inside a title or a sentence: the link, heading or sentence around it is meant. */
function holderOf(element: Element): Element {
  const titled = element.closest('a, h1, h2, h3, h4, h5, h6');
  if (titled && linesOf(titled).length === 1) return titled;
  const inSentence = [element.previousSibling, element.nextSibling].some(
    (node) => node && isText(node) && node.data.trim(),
  );
  return inSentence && element.matches('em, mark') ? element.parentElement! : element;
}

function texts({ element, text, offset = 0 }: Spot, { many }: Slot): Reading[] {
  if (!text) return [element.getAttribute('alt'), element.getAttribute('title')];
  const holder = holderOf(element);
  const nodes = linesOf(holder).find((line) => line.includes(text)) ?? [text];
  const line = textOfLine(nodes);
  const before = textOfLine(nodes.slice(0, nodes.indexOf(text)));
  const title = element.closest('[title]')?.getAttribute('title');
  const uncut = ELLIPSIS.test(line) && title?.startsWith(line.replace(ELLIPSIS, '')) ? title : undefined;
  const afterLabel = before.endsWith(':') ? line.slice(before.length) : undefined;
  const parent = holder.parentElement;
  const part = partAt(text.data, offset);
  return [
    // A link holds one value, whatever its commas.
    many && !element.closest('a') ? part : undefined,
    uncut,
    afterLabel,
    line,
    line.replace(LABEL, ''),
    part,
    text.data,
    textOf(holder),
    title,
    parent && textOf(parent),
  ];
}

/** A value may reach beyond the element that was clicked, as a price does whose cents are set apart. */
export function placed({ element }: Spot, text: string): Picked {
  const bare = (running: string): string => running.replace(/[^\p{L}\p{N}]/gu, '');
  const holder = outwardFrom(element, 4).find((around) => bare(textOf(around)).includes(bare(text)));
  return { text, at: positionOf(holder ?? element) };
}

/** What a click may mean for a field, the likeliest first. */
export function readingsOf(spot: Spot, slot: Slot): Picked[] {
  const { type } = slot;
  if (type === 'url') return addresses(spot, slot);
  const typed = type === 'price' || type === 'number' || type === 'date' ? typedValues(spot, type) : [];
  const usable = [...typed, ...texts(spot, slot)]
    .map((reading) => collapsed(reading ?? ''))
    .filter((each) => each && each.length <= MAX_LENGTH);
  return [...new Set(usable)].slice(0, MAX_READINGS).map((text) => placed(spot, text));
}
