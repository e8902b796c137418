import { z } from 'zod';
import { addressesInText } from '../../config/addresses.js';
import { httpUrl } from '../../config/building-blocks.js';
import { completeApiSite } from '../../config/schema.js';
import { apiSiteSchema, exampleSchema, type ApiSite, type Site } from '../../config/site-schema.js';
import { fieldsSchema } from '../../config/topic-schema.js';
import { FetchError } from '../../crawl/fetch-error.js';
import { fetchPage } from '../../crawl/fetch-page.js';
import { InputError } from '../../engine/page/input-error.js';
import type { Page } from '../../engine/page/page.js';
import { refusedByServer } from '../../engine/trust/pages/page-state.js';
import type { Proposal } from '../../engine/trust/proposal.js';
import type { Api, Services } from '../api.js';
import { look, preview, shownPage, type Preview } from '../schemas/pages.js';
import { correction } from '../schemas/versions.js';

const tags = ['teaching'];
const params = z.object({ page: z.string() });

const site = z.string().optional().describe('A site of the API whose own settings apply.');
const pageRequest = z.strictObject({
  url: httpUrl,
  render: z.boolean().optional().describe('Load it in Chromium.'),
  site,
  settings: apiSiteSchema.partial().optional().describe('Those that the site will have, such as its login.'),
});

const adaptRequest = z.strictObject({
  topic: z.string(),
  corrections: z.array(correction).optional().describe('Each relearns one field of the proposal.'),
  fields: fieldsSchema.optional().describe('Those that are corrected and that the topic lacks so far.'),
});

/** The settings that the site has, or would have once saved. */
async function settingsOf(
  { operations, config }: Services,
  { site, settings }: Partial<z.infer<typeof pageRequest>>,
): Promise<Site> {
  const own = site === undefined ? undefined : await operations.givenSettings(site);
  return completeApiSite(config(), { ...own, ...settings } as ApiSite);
}

async function fetchToTeach(services: Services, request: z.infer<typeof pageRequest>): Promise<Page> {
  const { url, render } = request;
  const { start, ...settings } = await settingsOf(services, request);
  const fetching = { ...settings, start: start.length > 0 ? start : [url], render: settings.render || render };
  const page = await fetchPage(url, fetching).catch((error: unknown) => {
    throw error instanceof FetchError ? new InputError('fetch-failed', error.message, 'url') : error;
  });
  const refusal = refusedByServer(page);
  if (refusal) throw new InputError('fetch-failed', refusal.message, 'url');
  return page;
}

async function adapted({ operations, worker }: Services, page: Page, name: string): Promise<Proposal | undefined> {
  const topic = (await operations.topics()).find((each) => each.name === name);
  if (!topic) throw new InputError('topic-not-found', `There is no topic "${name}".`, 'topic');
  const sources = await operations.topicWrappers(name);
  if (sources.length === 0) return undefined;
  return worker.run('adapt', sources, [page], { fields: topic.fields, key: topic.key });
}

async function propose(services: Services, id: string, request: z.infer<typeof adaptRequest>): Promise<Preview> {
  const { operations, pages, worker } = services;
  const { topic, corrections = [], fields } = request;
  const { page, proposals } = await pages.get(id);
  const proposal = (await operations.lessonPages.read(id))?.found ?? (await adapted(services, page, topic));
  if (!proposal?.wrapper) return { records: [], notes: [], evidence: proposal?.evidence ?? [] };
  let wrapper = { ...proposal.wrapper, fields: { ...proposal.wrapper.fields, ...fields } };
  for (const clicked of corrections) {
    const { field, value, at } = await pages.placeCorrection({ ...clicked, page: id });
    wrapper = await worker.run('relearnField', wrapper, field, value, [page], at);
  }
  proposals.set(topic, wrapper);
  const evidence = proposal.evidence.filter((each) => !corrections.some(({ field }) => field === each.field));
  return { records: await worker.run('read', wrapper, page), notes: wrapper.notes, evidence };
}

export function teachRoutes(api: Api, services: Services): void {
  const { pages, worker } = services;

  api.post(
    '/addresses',
    {
      schema: {
        tags,
        summary: 'Find the addresses in a pasted list or table',
        body: z.strictObject({ text: z.string() }),
        response: {
          200: z.object({
            urls: z.array(z.string()),
            skipped: z.array(z.object({ line: z.number(), text: z.string() })),
          }),
        },
      },
    },
    ({ body }) => addressesInText(body.text),
  );

  api.post(
    '/looks',
    {
      schema: {
        tags,
        summary: "Find the products, or the records of the settings' topic, that an address leads to",
        body: z.strictObject({
          url: z.string(),
          settings: apiSiteSchema.omit({ start: true, urls: true, examples: true }).partial().optional(),
        }),
        response: { 201: look },
      },
    },
    async ({ body: { url, settings } }, reply) => {
      const {
        pages: [page],
        proposal: found,
        ...seen
      } = await services.operations.look({ ...settings, url });
      return reply.code(201).send({ ...seen, trusted: found.trusted, page: await pages.showToTeach({ page, found }) });
    },
  );

  api.post(
    '/pages',
    { schema: { tags, summary: 'Fetch a page and hold it open', body: pageRequest, response: { 201: shownPage } } },
    async ({ body }, reply) =>
      reply.code(201).send(await pages.showToTeach({ page: await fetchToTeach(services, body) })),
  );

  api.post(
    '/pages/:page/learn',
    {
      schema: {
        tags,
        summary: 'Preview what examples teach',
        params,
        body: z.strictObject({
          fields: fieldsSchema,
          examples: z.array(exampleSchema).min(1),
          site,
          alike: z.string().optional().describe('An open page of the same layout, with other records.'),
        }),
        response: { 200: preview },
      },
    },
    async ({ params: { page: id }, body }) => {
      const { page } = await pages.get(id);
      const examples = await pages.placeExamples(id, body.examples);
      const { locale, currency, choices: all = {} } = await settingsOf(services, body);
      const choices = Object.fromEntries(Object.entries(all).filter(([name]) => name in body.fields));
      const alike = body.alike === undefined ? [] : [(await pages.get(body.alike)).page];
      const wrapper = await worker.run('learn', {
        fields: body.fields,
        pages: [{ ...page, examples }, ...alike],
        locale,
        currency,
        choices,
      });
      return { records: await worker.run('read', wrapper, page), notes: wrapper.notes, evidence: [] };
    },
  );

  api.post(
    '/pages/:page/adapt',
    {
      schema: {
        tags,
        summary: 'Preview the proposal for a page, with any corrections; it has no records if there is none',
        params,
        body: adaptRequest,
        response: { 200: preview },
      },
    },
    (request) => propose(services, request.params.page, request.body),
  );
}
