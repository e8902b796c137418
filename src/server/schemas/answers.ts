import { z } from 'zod';
import { change, price, recordData } from './records.js';

const value = z.union([z.string(), z.number(), price]);
const recordValue = z.union([value, z.array(value), recordData, z.array(recordData)]);

export const changeFilter = {
  since: z
    .string()
    .max(100)
    .optional()
    .describe('A duration ago, such as 7d, or a date or time. It is of publication.'),
  until: z.string().max(100).optional(),
  site: z.string().optional(),
  run: z.string().optional().describe('With `site`: the changes of one run.'),
  field: z.string().optional(),
  op: z.enum(['added', 'changed', 'removed']).optional(),
};

const difference = z.object({
  field: z.string(),
  before: recordValue.optional(),
  after: recordValue.optional(),
  percent: z.number().optional(),
});

export const toldChange = change
  .extend({
    id: z.string().describe("Of its entry in the topic's stream."),
    site: z.string(),
    title: z.string(),
    link: z.string().describe("The record's own address, or else that of the page that listed it."),
    differences: z.array(difference).describe('The fields that changed. Of an arrival or a removal, the price.'),
  })
  .meta({ id: 'ToldChange' });

export const productFilter = {
  site: z.string().optional().describe('Only the products that this site offers.'),
  search: z.string().max(200).optional().describe('Words of a title, or an identifier.'),
};

export const offerId = z.strictObject({ site: z.string(), key: z.string() });

const offer = z
  .object({
    ...offerId.shape,
    partOf: z.string().optional().describe('Of one shop of a list of addresses: the site that it publishes under.'),
    title: z.string(),
    price: price.optional(),
    converted: price.optional().describe("At the configuration's rates, if the offers are in several currencies."),
    availability: z.string().optional().describe("`in`, `out`, or the record's own word."),
    url: z.string(),
    seenAt: z.string(),
    stale: z.boolean().optional().describe("The site's last run did not confirm it, or was long ago."),
    lowest: z.boolean().optional().describe('No offer that can be bought costs less.'),
  })
  .meta({ id: 'Offer' });

export const product = z
  .object({
    title: z.string(),
    offers: z.array(offer).describe('The cheapest first.'),
    cheapest: z.string().nullable().describe('The site with the lowest offer that is not out of stock.'),
    missingRates: z.array(z.string()).optional().describe('The currencies for whose sake no site is cheapest.'),
  })
  .meta({ id: 'Product' });

export const priceHistory = offerId.extend({
  prices: z.array(z.object({ at: z.string(), price: price.optional() })).describe('Oldest first.'),
});

export const suggestedLink = z
  .object({
    offers: z.array(offer),
    reason: z
      .enum(['title', 'identifier'])
      .describe('Their titles are alike, or they share an identifier though their titles disagree.'),
  })
  .meta({ id: 'SuggestedLink' });
