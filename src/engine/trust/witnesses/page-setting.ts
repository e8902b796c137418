import { spread } from '../../page/statistics.js';
import { textOf } from '../../page/text.js';
import type { Tree } from '../../page/tree.js';
import { always, factOf, frameChange, type Fact } from '../../profile/frame.js';
import { namingFields, sameValues } from '../../profile/known-records.js';
import { identityOf, isFull, recordsByValue } from '../../profile/lexicon.js';
import { settingOf } from '../../profile/traits.js';
import type { Wrapper } from '../../profile/wrapper.js';
import { textsOf, type Price, type RecordText } from '../../values/fields.js';
import { parsePrice } from '../../values/price.js';
import { OFF, REDUCED, SAVE } from '../../vocabulary/prices.js';
import type { Extracted, PageReading } from '../../wrapper/extract.js';

/* Prices that move together on a page in another setting may be someone else's: another country's, or a guest's. */

export interface OtherSetting {
  /** What has changed, such as `has language fr` or `lacks log out`. */
  changes: string[];
  /** The same figures mean something else now, so their past cannot speak for them. */
  certain: boolean;
}

/** A customer's discount may hold for only a part of the range. */
const MOVED_TOGETHER = 1 / 3;
const MANY = 3;
const COMPARED_RECORDS = 12;
const MAX_NAMED_PARTS = 3;

const announcesSale = (part: string): boolean =>
  part.includes('%') || [REDUCED, SAVE, OFF].some((words) => words.in(part));

/** How the known prices of a page have moved: -1 down, 1 up, 0 not, or down with the last price still shown as the old one. */
function movesOf(
  { found, records }: PageReading,
  name: string,
  knownAs: (record: Extracted) => RecordText | undefined,
): number[] {
  return spread([...records.keys()], COMPARED_RECORDS).flatMap((index) => {
    const [hit, price] = [found[index].values[name]?.[0], records[index].data[name] as Price | undefined];
    const [last] = hit && price ? textsOf(knownAs(records[index]) ?? {}, name) : [];
    if (!last || !price) return [];
    if (last === hit.text || sameValues({ type: 'price' }, [last], [hit.text])) return 0;
    if (price.amount > (parsePrice(last)?.amount ?? 0)) return 1;
    return textOf(found[index].territory.tree, settingOf(found[index], hit.node)).includes(last) ? 0 : -1;
  });
}

export function otherSetting(
  { profile: { setting, runs }, lexicon, fields }: Wrapper,
  tree: Tree,
  reading: PageReading,
  name: string,
  knownAs: (record: Extracted) => RecordText | undefined,
): OtherSetting | undefined {
  if (!setting) return undefined;
  const changed = (fact: Fact): string[] => {
    const [usual] = always(setting, fact);
    const now = usual && factOf(tree, fact);
    return now && now !== usual ? [`has the ${fact} ${now}`] : [];
  };
  const currency = changed('currency');
  if (currency.length) return { changes: currency, certain: true };

  // On another host a record has another address, and is known by its name alone.
  const namesakeOf = ({ text }: Extracted): RecordText | undefined =>
    namingFields(fields, lexicon).flatMap(
      (each) => recordsByValue(lexicon, each).get(identityOf(text, [each])) ?? [],
    )[0];
  const isElsewhere = changed('host').length > 0;
  const moves = movesOf(reading, name, (record) => knownAs(record) ?? (isElsewhere ? namesakeOf(record) : undefined));
  const moved = moves.filter(Boolean);
  const together = moved.length >= Math.max(Math.min(MANY, reading.records.length), MOVED_TOGETHER * moves.length);
  const isTooNew = moves.length < Math.min(MANY, reading.records.length);
  if (!together && !isTooNew) return undefined;
  const mayHaveMoved = together || isFull(lexicon);
  // In another language the records may have other names, and so no past.
  const facts = [
    ...(mayHaveMoved || runs.length > 1 ? changed('language') : []),
    ...(mayHaveMoved ? changed('host') : []),
  ];
  if (facts.length) return { changes: facts, certain: false };
  if (!mayHaveMoved) return undefined;
  const { lost, gained } = frameChange(setting, tree, reading.found);
  if (!lost.length || (!moved.includes(1) && gained.some(announcesSale))) return undefined;
  return { changes: lost.slice(0, MAX_NAMED_PARTS).map((part) => `lacks "${part}"`), certain: false };
}
