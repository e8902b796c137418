import { setImmediate as yieldTurn } from 'node:timers/promises';
import { haveSameNumbers, wordsOfTitle } from './figures.js';
import { IDENTIFIERS, sharing } from './identity.js';
import { areAtOdds, type Matched, type Products } from './products.js';

/** Two products that may be one. */
export interface Suggestion {
  offers: [Matched, Matched];
  /** `identifier`: they bear the same one, and were kept apart because of their sizes, packs or barcodes. */
  reason: 'title' | 'identifier';
}

/** The offers whose titles have the same words, one for each product. */
interface Title {
  words: string[];
  offers: Matched[];
}

/** The share of two titles' words that they have in common, with rare words counting for more. */
const MIN_SIMILARITY = 0.6;
/** A title is compared with those that have one of its rarest words, and with no more than so many for each. */
const RAREST_WORDS = 2;
const MAX_TITLES_A_WORD = 100;
const MAX_OFFERS_A_TITLE = 200;
/** Harvests and requests go on between so many offers. */
const OFFERS_A_TURN = 2000;

async function titlesOf(offers: Matched[]): Promise<Title[]> {
  const byWords = new Map<string, Title>();
  const byText = new Map<string, Title>();
  for (const [at, offer] of offers.entries()) {
    if (at % OFFERS_A_TURN === 0) await yieldTurn();
    let title = byText.get(offer.title);
    if (!title) {
      const words = wordsOfTitle(offer.title);
      title = byWords.get(words.join(' ')) ?? { words, offers: [] };
      byWords.set(words.join(' '), title);
      byText.set(offer.title, title);
    }
    const isNew =
      title.offers.length < MAX_OFFERS_A_TITLE && !title.offers.some(({ product }) => product === offer.product);
    if (isNew) title.offers.push(offer);
  }
  byWords.delete('');
  return [...byWords.values()];
}

/** Gives the function that finds the titles like a title, itself first and then the most like it. */
function titleSearch(titles: Title[]): (title: Title) => Title[] {
  const having = new Map<string, Title[]>();
  for (const title of titles) {
    for (const word of title.words) if (!having.get(word)?.push(title)) having.set(word, [title]);
  }
  const count = (word: string): number => having.get(word)!.length;
  // A word that only one title has would otherwise outweigh all that two titles share.
  const weigh = (words: string[]): number =>
    words.reduce((sum, word) => sum + Math.log(1 + titles.length / Math.max(2, count(word))), 0);
  return (title) => {
    const rarest = title.words
      .filter((word) => count(word) > 1 && count(word) <= MAX_TITLES_A_WORD)
      .sort((a, b) => count(a) - count(b))
      .slice(0, RAREST_WORDS);
    const own = weigh(title.words);
    return [...new Set([title, ...rarest.flatMap((word) => having.get(word)!)])]
      .map((other) => {
        const common = weigh(other.words.filter((word) => title.words.includes(word)));
        return { other, similarity: (2 * common) / (own + weigh(other.words)) };
      })
      .filter(({ similarity }) => similarity >= MIN_SIMILARITY)
      .sort((a, b) => b.similarity - a.similarity)
      .map(({ other }) => other);
  };
}

function couldBeOne(one: Matched, other: Matched): boolean {
  const isSameBrand = one.brand.startsWith(other.brand) || other.brand.startsWith(one.brand);
  const [number, otherNumber] = [one, other].map(({ part }) => part.split(' ')[1]);
  return (
    isSameBrand &&
    (!number || !otherNumber || number === otherNumber) &&
    haveSameNumbers(one.figures, other.figures) &&
    !areAtOdds([...one.product, ...other.product])
  );
}

/**
 * The links that a person might confirm, found as they are asked for. Each product is offered its best match at each
 * other site, and a product that has been offered asks for none itself: ten shops with one title make nine questions.
 */
export async function* suggestLinks({ offers, areRefused }: Products): AsyncGenerator<Suggestion> {
  const offered = new Set<Matched[]>();
  const sitesTaken = new Map<Matched[], Set<string>>();

  const sitesOf = (product: Matched[]): Set<string> =>
    sitesTaken.get(product) ?? new Set(product.map(({ site }) => site));

  /** Takes up those of the candidates that are still free, at sites where the product has no offer yet. */
  function* offerTo(
    one: Matched,
    candidates: Matched[],
    fits: (other: Matched) => boolean,
  ): Generator<[Matched, Matched]> {
    if (offered.has(one.product)) return;
    const sites = sitesOf(one.product);
    for (const other of candidates) {
      const { product } = other;
      if (offered.has(product) || sitesTaken.has(product) || product.some(({ site }) => sites.has(site))) continue;
      if (!fits(other) || areRefused(one.product, product)) continue;
      for (const { site } of product) sites.add(site);
      sitesTaken.set(one.product, sites);
      offered.add(product);
      yield [one, other];
    }
  }

  const titles = await titlesOf(offers);
  const titlesLike = titleSearch(titles);
  // Equal titles first, so that a merely similar one does not take their place.
  for (const candidatesFor of [(title: Title) => [title], titlesLike]) {
    for (const [at, title] of titles.entries()) {
      if (at % (OFFERS_A_TURN / 10) === 0) await yieldTurn();
      if (title.offers.every(({ product }) => offered.has(product))) continue;
      const candidates = candidatesFor(title).flatMap((like) => like.offers);
      for (const one of title.offers) {
        for (const pair of offerTo(one, candidates, (other) => couldBeOne(one, other)))
          yield { offers: pair, reason: 'title' };
      }
    }
  }
  for (const identifier of IDENTIFIERS) {
    for (const [one, ...others] of sharing(offers, identifier)) {
      const hasNoOtherBarcode = ({ gtin }: Matched): boolean => !gtin || !one.gtin || gtin === one.gtin;
      for (const pair of offerTo(one, others, hasNoOtherBarcode)) yield { offers: pair, reason: 'identifier' };
    }
  }
}
