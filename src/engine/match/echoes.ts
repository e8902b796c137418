import { fold } from '../page/text.js';
import { isCutShort } from '../page/text-shape.js';
import type { Territory } from '../wrapper/scopes.js';

/* A record of a list often says its name a second time, in its picture's `alt` or its link's `title`. */

function echoesIn({ tree, element }: Territory): string[] {
  const echoes: string[] = [];
  for (let node = element.from; node && node < element.to; node++)
    for (const name of ['title', 'alt']) echoes.push(tree.attribute(node, name) ?? '');
  return echoes.filter(Boolean);
}

export const isEchoed = (record: Territory, text: string): boolean =>
  echoesIn(record).some((echo) => fold(echo) === fold(text));

/** The whole of a text that a record shows cut short. */
export function fullerText(record: Territory, text: string): string | undefined {
  const start = fold(text).slice(0, -3);
  return isCutShort(text)
    ? echoesIn(record).find((echo) => !isCutShort(echo) && fold(echo).startsWith(start))
    : undefined;
}
