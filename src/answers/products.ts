import { contradict, type Figures } from './figures.js';
import { IDENTIFIERS, sharing, type Identifier, type Identity } from './identity.js';

export interface OfferId {
  site: string;
  key: string;
}

/** A person's word on two offers. */
export interface Link {
  /** With the figures that their titles had then. If the two are not the same product, the first is the odd one. */
  offers: [OfferId & { figures: Figures }, OfferId & { figures: Figures }];
  same: boolean;
  at: string;
}

/** An offer with all the offers of its product, itself among them. They share that array. */
export interface Matched extends Identity {
  product: Matched[];
}

/** Some offers, each in its product. */
export interface Products {
  offers: Matched[];
  find(id: OfferId): Matched | undefined;
  /** Whether a person has said that these are two products. */
  areRefused(one: Matched[], other: Matched[]): boolean;
}

function merge(one: Matched[], other: Matched[]): void {
  if (one === other) return;
  for (const offer of other) {
    offer.product = one;
    one.push(offer);
  }
}

/** Whether the offers cannot all be one product: their barcodes differ, or the figures in their titles. */
export function areAtOdds(offers: Identity[]): boolean {
  const gtin = offers.find((offer) => offer.gtin)?.gtin;
  if (offers.some((offer) => offer.gtin && offer.gtin !== gtin)) return true;
  return (
    offers.some(({ figures }) => figures !== offers[0].figures) &&
    contradict(new Set(offers.map(({ figures }) => figures)))
  );
}

/**
 * Joins those that fit the same others. So "Soap", which fits two sizes, joins neither. It joins another "Soap" under one
 * barcode, but not under a manufacturer's number, which has then been seen to stand for a range.
 */
function joinAlike(namesakes: Matched[], identifier: Identifier): void {
  const byTraits = new Map<string, Matched[]>();
  for (const product of new Set(namesakes.map((offer) => offer.product))) {
    const traits = [...new Set(product.map(({ gtin, figures }) => `${gtin} ${figures}`))].sort().join('\n');
    byTraits.set(traits, (byTraits.get(traits) ?? []).concat(product));
  }
  const variants = [...byTraits.values()];
  const firstFitting = new Map<string, Matched>();
  for (const variant of variants) {
    const fits = variants.map((other) => other === variant || !areAtOdds([...variant, ...other]));
    if (identifier === 'part' && areAtOdds(variants.filter((_, at) => fits[at]).flat())) continue;
    const first = firstFitting.get(fits.join()) ?? variant[0];
    firstFitting.set(fits.join(), first);
    for (const offer of variant) merge(first.product, offer.product);
  }
}

/** For offers whose identifiers do not all tell the truth. A product that bears two manufacturer's numbers joins by neither. */
function joinWithCare(offers: Matched[]): void {
  for (const offer of offers) offer.product = [offer];
  for (const namesakes of sharing(offers, 'gtin')) joinAlike(namesakes, 'gtin');
  const numbered = offers.filter(({ part, product }) => product.every((other) => !other.part || other.part === part));
  for (const namesakes of sharing(numbered, 'part')) joinAlike(namesakes, 'part');
}

function joinByIdentifiers(offers: Matched[]): void {
  for (const offer of offers) offer.product = [offer];
  for (const identifier of IDENTIFIERS) {
    for (const namesakes of sharing(offers, identifier)) {
      for (const offer of namesakes) merge(namesakes[0].product, offer.product);
    }
  }
  const doubtful = offers.filter((offer) => offer.product[0] === offer && areAtOdds(offer.product));
  for (const { product } of doubtful) joinWithCare(product);
}

/** Sorts offers into products: by their identifiers, and then as people have said. It takes the identities over. */
export function matchProducts(identities: Identity[], links: Link[]): Products {
  const offers = identities as Matched[];
  const nameOf = ({ site, key }: OfferId): string => `${site} ${key}`;
  let byName: Map<string, Matched> | undefined;
  const find: Products['find'] = (id) =>
    (byName ??= new Map(offers.map((offer) => [nameOf(offer), offer]))).get(nameOf(id));
  joinByIdentifiers(offers);

  const answers = links
    .toSorted((a, b) => b.at.localeCompare(a.at))
    .flatMap(({ offers: named, same }) => {
      const [one, other] = named.map(find);
      if (!one || !other) return [];
      // A shop may sell another size at the same address. What was confirmed of the earlier one does not hold for it.
      const hasLapsed = [one, other].some(({ figures }, at) => contradict([figures, named[at].figures]));
      return same && hasLapsed ? [] : { one, other, same };
    });
  for (const { one, other, same } of answers) {
    if (same || one.product !== other.product) continue;
    joinByIdentifiers(one.product.filter((offer) => offer !== one));
    one.product = [one];
  }

  const refused = new Map<Matched, Matched[]>();
  const areRefused: Products['areRefused'] = (one, other) =>
    one.some((offer) => refused.get(offer)?.some(({ product }) => product === other));
  // The newest first, so that a change of mind prevails.
  for (const { one, other, same } of answers) {
    if (!same) {
      refused.set(one, [...(refused.get(one) ?? []), other]);
      refused.set(other, [...(refused.get(other) ?? []), one]);
    } else if (!areRefused(one.product, other.product)) merge(one.product, other.product);
  }
  return { offers, find, areRefused };
}
