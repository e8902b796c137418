import { classesOf, maskNumbers } from '../../page/marks.js';
import { nodeText } from '../../page/text.js';
import { masked, settingOf, type Trait } from '../../profile/traits.js';
import type { Wrapper } from '../../profile/wrapper.js';
import type { RecordText, ValueField } from '../../values/fields.js';
import { availabilityIn } from '../../values/offer.js';
import { productPartsOf } from '../../values/product-topic.js';
import { BUY, IN_STOCK, SOLD_OUT } from '../../vocabulary/stock.js';
import type { FoundRecord } from '../../wrapper/apply.js';
import type { Extracted, PageReading } from '../../wrapper/extract.js';
import { signsOf, stockOf } from '../../wrapper/product-record.js';
import type { Testimony, Witnesses } from './testimony.js';

/* A choice is often read from a part of a text, or from a sign that is not there. Both go on matching when the site changes. */

const MAX_CARD_NODES = 400;
const MAX_VALUE_NODES = 12;
const LACKS_SIGN = 'lacks its sign, and has ';

/** The classes and short texts of a card, or of the box of a page's price, any of which may be a sign under a new name. */
function marksIn(record: FoundRecord, beside: string): Set<string> {
  const {
    territory: { tree, element },
    values,
  } = record;
  const [hit] = values[beside] ?? Object.values(values)[0];
  const { from, to } = element.from > 0 ? element : settingOf(record, hit.node);
  const hosts = Object.values(values).flatMap(([{ node }]) => (tree.end[node] - node <= MAX_VALUE_NODES ? node : []));
  const marks = new Set<string>();
  for (let node = from; node < Math.min(to, from + MAX_CARD_NODES); node++) {
    for (const word of classesOf(tree, node)) marks.add(`.${maskNumbers(word)}`);
    if (tree.isText(node) && !hosts.some((host) => tree.holds(host, node))) marks.add(masked(nodeText(tree, node)));
  }
  return marks;
}

export function choiceWitnesses(
  { fields }: Wrapper,
  { layout, found, records }: PageReading,
  name: string,
  knownAs: (record: Extracted) => RecordText | undefined,
): Witnesses {
  const rules = layout.records.fields[name];
  const signs = rules && 'signs' in rules ? rules : undefined;
  const parts = productPartsOf(fields);
  const options = (fields[name] as ValueField).values ?? signs?.signs.map(({ value }) => value) ?? [];
  const marksOf = (record: FoundRecord): Set<string> => marksIn(record, parts.price ?? layout.records.lead);
  let suspects: Set<string> | undefined;
  /** The marks of known records that have lost their sign, on a page where no record has kept it. */
  const suspectMarks = (): Set<string> => {
    const isUnsigned = ({ text }: Extracted): boolean => text[name] === signs?.otherwise;
    const lost = (record: Extracted): boolean => (knownAs(record)?.[name] ?? record.text[name]) !== record.text[name];
    const changed = records.every(isUnsigned) ? found.filter((_, index) => lost(records[index])) : [];
    const [first = new Set<string>(), ...rest] = changed.map(marksOf);
    const confirms = (mark: string): boolean =>
      availabilityIn(signs?.otherwise) === 'in' && !SOLD_OUT.in(mark) && (IN_STOCK.in(mark) || BUY.in(mark));
    return new Set([...first].filter((mark) => !confirms(mark) && rest.every((marks) => marks.has(mark))));
  };

  function traits(record: FoundRecord, { data }: Extracted): Trait[] {
    const { tree, element } = record.territory;
    const hit = record.values[name]?.[0];
    if (!hit || data[name] === undefined || !rules) return [];
    const trait = (text: string, kind: Trait['kind'] = 'own'): Trait => ({ name: text, kind, node: hit.node });
    if (!signs) {
      const isCut = 'ways' in rules && !rules.builtIn && tree.end[hit.node] - hit.node <= MAX_VALUE_NODES;
      const [whole, part] = [isCut ? masked(nodeText(tree, hit.node)) : '', masked(hit.text)];
      return whole !== part && whole.includes(part) ? [trait(`says "${whole}" for ${data[name]}`)] : [];
    }
    const availability = name === parts.availability ? availabilityIn(data[name]) : undefined;
    if (element.from === 0) {
      const stock = availability && stockOf(record, parts);
      const differs = stock && !stock.disputed && stock.availability !== availability;
      if (differs) return [trait(`is ${data[name]} on a page that says otherwise`)];
    }
    if (hit.text !== signs.otherwise) return [];
    const opposite = availability === 'in' ? 'sold-out' : 'in-stock';
    return [
      ...(availability && element.from > 0 ? signsOf(record, parts) : [])
        .filter((sign) => sign.says === opposite)
        .map((sign) => trait(`is ${data[name]} despite ${sign.name}`)),
      ...[...marksOf(record)].map((mark) => trait(LACKS_SIGN + mark, 'other')),
    ];
  }

  function hear(_: FoundRecord, { data }: Extracted, fresh: Trait[]): Testimony {
    const isOpen = ({ name: trait, kind }: Trait): boolean =>
      kind === 'own' || (suspects ??= suspectMarks()).has(trait.slice(LACKS_SIGN.length));
    const read = String(data[name]);
    const candidates = [...new Set([...options, read])].map((value) => ({ id: value, text: value, value }));
    // A record that has just sold out equals its past too, if its new sign is not understood.
    const open = fresh.filter(isOpen);
    const reason = `may be misread: the record ${open[0]?.name}`;
    return { open, reason, candidates, read, alone: false };
  }

  return { traits, hear };
}
