import { z } from 'zod';
import { refusedByServer } from '../../engine/trust/page-state.js';
import { httpUrl } from '../../config/building-blocks.js';
import { redactor } from '../../config/redact.js';
import type { Config } from '../../config/schema.js';
import { exampleSchema } from '../../config/site-schema.js';
import { fieldsSchema } from '../../config/topic-schema.js';
import { FetchError } from '../../crawl/fetch-error.js';
import { fetchPage } from '../../crawl/fetch-page.js';
import { InputError } from '../../engine/page/input-error.js';
import type { Page } from '../../engine/page/page.js';
import type { Api, Services } from '../api.js';
import { textReply } from '../openapi.js';
import { fetchAsset } from '../pages/fetch-asset.js';
import { HARVESTED_PAGE_POLICY } from '../policies.js';
import { preview, shownPage, type Preview } from '../schemas/pages.js';

const tags = ['teaching'];
const params = z.object({ page: z.string() });
const viewParams = params.extend({
  hosts: z.enum(['own', 'all']).describe("Whether styles and images come only from the page's own origin."),
});

/** What a site that is saved through the API would be allowed. */
const mayReachPrivate = (config: Config): boolean => config.defaults.allowPrivateNetwork ?? config.allowPrivateNetwork;

async function fetchToTeach(url: string, config: Config, render?: boolean): Promise<Page> {
  const settings = { allowPrivateNetwork: mayReachPrivate(config), limits: config.limits, render };
  const page = await fetchPage(url, settings).catch((error: unknown) => {
    throw error instanceof FetchError ? new InputError('fetch-failed', error.message, 'url') : error;
  });
  const refusal = refusedByServer(page);
  if (refusal) throw new InputError('fetch-failed', refusal.message, 'url');
  return page;
}

async function propose({ operations, pages, worker }: Services, id: string, name: string): Promise<Preview> {
  const { page, proposals } = await pages.get(id);
  const topic = (await operations.topics()).find((each) => each.name === name);
  if (!topic) throw new InputError('topic-not-found', `There is no topic "${name}".`, 'topic');
  const sources = await operations.topicWrappers(name);
  if (sources.length === 0) return { records: [], notes: [], evidence: [] };
  const { wrapper, evidence } = await worker.run('adapt', sources, [page], { fields: topic.fields, key: topic.key });
  if (!wrapper) return { records: [], notes: [], evidence };
  proposals.set(name, wrapper);
  return { records: await worker.run('read', wrapper, page), notes: wrapper.notes, evidence };
}

export function teachRoutes(api: Api, services: Services): void {
  const { pages, worker } = services;

  api.post(
    '/pages',
    {
      schema: {
        tags,
        summary: 'Fetch a page and hold it open',
        body: z.strictObject({ url: httpUrl, render: z.boolean().optional().describe('Load it in Chromium.') }),
        response: { 201: shownPage },
      },
    },
    async ({ body }, reply) => {
      const page = await fetchToTeach(body.url, services.config(), body.render);
      const shown = await pages.show(page);
      await services.operations.lessonPages.keep(shown.id, page);
      return reply.code(201).send(shown);
    },
  );

  api.post(
    '/pages/:page/learn',
    {
      schema: {
        tags,
        summary: 'Preview what examples teach',
        params,
        body: z.strictObject({ fields: fieldsSchema, examples: z.array(exampleSchema).min(1) }),
        response: { 200: preview },
      },
    },
    async (request) => {
      const { page } = await pages.get(request.params.page);
      const { fields } = request.body;
      const examples = await pages.placeExamples(request.params.page, request.body.examples);
      const wrapper = await worker.run('learn', { fields, pages: [{ ...page, examples }] });
      return { records: await worker.run('read', wrapper, page), notes: wrapper.notes, evidence: [] };
    },
  );

  api.post(
    '/pages/:page/adapt',
    {
      schema: {
        tags,
        summary: "Preview the proposal adapted from a topic's sites; it has no records if there is none",
        params,
        body: z.strictObject({ topic: z.string() }),
        response: { 200: preview },
      },
    },
    (request) => propose(services, request.params.page, request.body.topic),
  );

  api.get(
    '/pages/:page/:hosts/view',
    {
      schema: {
        tags,
        summary: 'The page as HTML in which nothing runs, submits or navigates',
        params: viewParams,
        response: { 200: textReply('The page.', 'text/html') },
      },
    },
    async (request, reply) => {
      const html = redactor(services.config().secrets)((await pages.get(request.params.page)).html);
      return reply.type('text/html; charset=utf-8').header('content-security-policy', HARVESTED_PAGE_POLICY).send(html);
    },
  );

  api.get(
    '/pages/:page/:hosts/:asset',
    {
      schema: {
        tags,
        summary: 'A style sheet, image or font that the view refers to',
        params: viewParams.extend({ asset: z.coerce.number().int().min(0) }),
        response: { 200: textReply('The file.', 'text/css', 'image/*', 'font/*') },
      },
    },
    async ({ params: { page, hosts, asset } }, reply) => {
      const allowPrivateNetwork = mayReachPrivate(services.config());
      const { type, body } = await fetchAsset(await pages.get(page), { number: asset, hosts, allowPrivateNetwork });
      return reply.type(type).header('cache-control', 'private, max-age=600').send(body);
    },
  );
}
