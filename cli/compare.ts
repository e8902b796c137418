import { InvalidArgumentError, type Command } from 'commander';
import type { ProductFilter, SuggestedLink } from '../jobs/operations/answer-contract.js';
import type { Operations } from '../jobs/operations/operations.js';
import type { Offer, Product } from '../src/answers/offer.js';
import type { OfferId } from '../src/answers/products.js';
import { InputError } from '../src/engine/page/input-error.js';
import {
  answerCommand,
  daemonCommand,
  emitJson,
  wantsJson,
  wholeNumber,
  withOperations,
  type AnswerOptions,
  type DaemonOptions,
} from './daemon-access.js';
import { timeText, valueText } from './daemon-text.js';
import { emit, print, table, tell } from './terminal.js';

function notesOf({ lowest, availability, converted, stale, seenAt }: Offer): string {
  const notes = [
    lowest && 'cheapest',
    availability === 'out' && 'out of stock',
    converted && `= ${valueText(converted)}`,
    stale && `stale, seen ${timeText(seenAt)}`,
  ];
  return notes.filter(Boolean).join('; ');
}

function offersTable(products: Product[]): string {
  const rows = products.flatMap(({ title, offers }) =>
    offers.map((offer, at) => [at === 0 ? title : '', offer.site, valueText(offer.price), notesOf(offer)]),
  );
  return table(['product', 'site', 'price', 'notes'], rows);
}

/** The shops of a list of addresses go by the name that they publish under, and each keeps its own as `shop`. */
function jsonLine({ title, offers, cheapest, missingRates }: Product): string {
  const published = ({ site, partOf }: Offer): string => partOf ?? site;
  const shown = offers.map((offer) => {
    const { key, price, availability, url, seenAt, stale, converted } = offer;
    return {
      site: published(offer),
      shop: offer.partOf && offer.site,
      key,
      price,
      availability,
      url,
      seenAt,
      stale,
      converted,
    };
  });
  return `${JSON.stringify({ title, offers: shown, cheapest: cheapest && published(offers[0]), missingRates })}\n`;
}

async function compare(operations: Operations, topic: string, options: AnswerOptions & ProductFilter): Promise<void> {
  const missing = new Set<string>();
  let any = false;
  async function* noted(): AsyncGenerator<Product[]> {
    for await (const products of await operations.allProducts(topic, options)) {
      for (const code of products.flatMap(({ missingRates = [] }) => missingRates)) missing.add(code);
      any ||= products.length > 0;
      yield products;
    }
  }
  if (options.format === 'csv' && !options.json) {
    const { productsCsv } = await import('../jobs/operations/answers-output.js');
    for await (const text of productsCsv(noted())) await emit(text);
  } else {
    for await (const products of noted()) {
      if (wantsJson(options)) await emit(products.map(jsonLine).join(''));
      else print(offersTable(products));
    }
  }
  if (missing.delete('')) tell('Some prices name no currency, and are not compared. Give their site a `currency`.');
  if (missing.size > 0) tell(`Some offers are not compared. Give \`rates\` for ${[...missing].sort().join(' and ')}.`);
  if (!any) tell(`No such product is known at two sites. \`rewrap link ${topic}\` lists the offers that may be one.`);
}

function offerId(text: string): OfferId {
  const [, site, key] = /^(.+):([^:]+)$/.exec(text) ?? [];
  if (!site) throw new InvalidArgumentError('It must be SITE:KEY, as `rewrap link TOPIC` shows it.');
  return { site, key };
}

function suggestionsTable(suggestions: SuggestedLink[]): string {
  const rows = suggestions.flatMap(({ offers, reason }, at) =>
    offers.map(({ site, key, title, price }, row) => [
      ...[row === 0 ? String(at + 1) : '', `${site}:${key}`, title, valueText(price)],
      row === 0 && reason === 'identifier' ? 'one identifier, but the titles disagree' : '',
    ]),
  );
  return table(['#', 'offer', 'title', 'price', ''], rows, Infinity);
}

async function listSuggestions(operations: Operations, topic: string, limit: number, json?: boolean): Promise<void> {
  const { items, next } = await operations.suggestedLinks(topic, { limit });
  if (json) for (const item of items) await emitJson(item);
  else if (items.length > 0) print(suggestionsTable(items));
  else return tell('No link is suggested.');
  if (next) tell('There are more. Answer these, or raise --limit.');
}

export function registerCompare(program: Command): void {
  answerCommand(program, 'compare', 'show who is cheapest, for each product that two sites or more offer')
    .option('--site <site>', 'only the products that this site offers')
    .option('--search <words>', 'only those with these words in a title, or with this identifier')
    .action((topic: string, options: AnswerOptions & ProductFilter) =>
      withOperations(options, (operations) => compare(operations, topic, options)),
    );

  daemonCommand(program, 'link', 'list the offers that may be one product, or say whether two are')
    .argument('<topic>')
    .argument('[offer]', 'as SITE:KEY', offerId)
    .argument('[other]', 'as SITE:KEY', offerId)
    .option('--refuse', 'they are not; if they are matched, the first leaves the product')
    .option('--limit <count>', 'how many suggestions to list', wholeNumber, 20)
    .action(
      (
        topic: string,
        one: OfferId | undefined,
        other: OfferId | undefined,
        options: DaemonOptions & { refuse?: boolean; limit: number },
      ) =>
        withOperations(options, async (operations) => {
          if (!one && !options.refuse) return listSuggestions(operations, topic, options.limit, options.json);
          if (!one || !other) throw new InputError('bad-request', 'Name two offers, each as SITE:KEY.');
          await operations.link(topic, [one, other], !options.refuse);
          tell(options.refuse ? 'They are kept apart.' : 'They are one product.');
        }),
    );
}
