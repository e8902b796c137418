import { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { redactor } from '../../config/redact.js';
import { noContent, type Api, type Services } from '../api.js';
import { textReply } from '../openapi.js';
import {
  changeFilter,
  offerId,
  priceHistory,
  product,
  productFilter,
  suggestedLink,
  toldChange,
} from '../schemas/answers.js';
import { pagedOf, pagingQuery } from '../schemas/paging.js';
import { locale } from '../schemas/records.js';

const tags = ['answers'];
const spreadsheet = locale.optional().describe('Writes the CSV as Excel opens it in this locale.');
const params = z.object({ topic: z.string() });

export function answerRoutes(api: Api, { operations, config }: Services): void {
  const sendCsv = (reply: FastifyReply, name: string, chunks: AsyncIterable<string>): FastifyReply =>
    reply
      .type('text/csv; charset=utf-8')
      .header('content-disposition', `attachment; filename="${name.replace(/[^\w.-]/g, '_')}.csv"`)
      .send(Readable.from(chunks).map(redactor(config().secrets)));

  api.get(
    '/topics/:topic/changes',
    {
      schema: {
        tags,
        summary: "List a topic's changes, the newest first",
        params,
        querystring: pagingQuery.extend(changeFilter),
        response: {
          200: pagedOf(toldChange).extend({
            trimmedBefore: z.string().optional().describe('Changes that were asked for are missing before this time.'),
          }),
        },
      },
    },
    ({ params, query }) => operations.changes(params.topic, query),
  );

  api.get(
    '/topics/:topic/changes/export',
    {
      schema: {
        tags,
        summary: 'Download changes as CSV, the oldest first',
        params,
        querystring: z.strictObject({ ...changeFilter, spreadsheet }),
        response: { 200: textReply('A row for each field that changed.', 'text/csv') },
      },
    },
    async ({ params, query }, reply) => {
      const { text, trimmedBefore } = await operations.exportChanges(params.topic, query, query.spreadsheet);
      if (trimmedBefore) reply.header('rewrap-trimmed-before', trimmedBefore);
      return sendCsv(reply, `${params.topic}-changes`, text);
    },
  );

  api.get(
    '/topics/:topic/compare',
    {
      schema: {
        tags,
        summary: 'List the products that two sites or more offer, by title',
        params,
        querystring: pagingQuery.extend(productFilter),
        response: { 200: pagedOf(product).extend({ sites: z.array(z.string()) }) },
      },
    },
    ({ params, query }) => operations.compare(params.topic, query),
  );

  api.get(
    '/topics/:topic/compare/export',
    {
      schema: {
        tags,
        summary: 'Download a comparison as CSV',
        params,
        querystring: z.strictObject({ ...productFilter, spreadsheet }),
        response: { 200: textReply('A row for each offer.', 'text/csv') },
      },
    },
    async ({ params, query }, reply) =>
      sendCsv(
        reply,
        `${params.topic}-compared`,
        await operations.exportProducts(params.topic, query, query.spreadsheet),
      ),
  );

  api.get(
    '/topics/:topic/offers/:site/:key',
    {
      schema: {
        tags,
        summary: "Show an offer's product, with the past prices of all its offers",
        params: params.extend(offerId.shape),
        response: { 200: product.extend({ history: z.array(priceHistory) }) },
      },
    },
    ({ params }) => operations.product(params.topic, params),
  );

  api.get(
    '/topics/:topic/links',
    {
      schema: {
        tags,
        summary: 'List pairs of offers that may be one product',
        params,
        querystring: pagingQuery,
        response: { 200: pagedOf(suggestedLink) },
      },
    },
    ({ params, query }) => operations.suggestedLinks(params.topic, query),
  );

  api.post(
    '/topics/:topic/links',
    {
      schema: {
        tags,
        summary: 'Say whether two offers are one product',
        params,
        body: z.strictObject({
          offers: z
            .array(offerId)
            .length(2)
            .describe('If they are matched but are not the same, the first leaves its product.'),
          same: z.boolean(),
        }),
        response: { 204: noContent },
      },
    },
    async ({ params, body: { offers, same } }, reply) => {
      await operations.link(params.topic, [offers[0], offers[1]], same);
      return reply.code(204).send();
    },
  );
}
