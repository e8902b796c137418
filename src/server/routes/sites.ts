import { z } from 'zod';
import { healthyBand } from '../../engine/profile/profile.js';
import type { Operations } from '../../../jobs/operations/operations.js';
import type { SiteSummary as SiteView } from '../../../jobs/operations/views.js';
import type { ApiSite } from '../../config/site-schema.js';
import { explain } from '../../engine/wrapper/explain.js';
import { noContent, type Api, type Services } from '../api.js';
import { conditionOf, CONDITIONS, needsAttention } from '../condition.js';
import { toNewSite, toSiteChanges } from '../pages/as-clicked.js';
import { pageOf, pagingQuery } from '../schemas/paging.js';
import {
  newSite,
  site,
  siteChanges,
  siteList,
  siteParams,
  type Site,
  type SiteList,
  type SiteSummary,
} from '../schemas/sites.js';

const tags = ['sites'];

const listQuery = pagingQuery.extend({
  search: z.string().optional().describe('Sought in the name, the topic and the start URLs.'),
  topic: z.string().optional(),
  condition: z.enum(['attention', ...CONDITIONS]).optional(),
});

export const summarise = (view: SiteView): SiteSummary => ({
  ...view,
  condition: conditionOf(view),
  publish: !view.shadow,
});

async function listSites(operations: Operations, query: z.infer<typeof listQuery>): Promise<SiteList> {
  const all = (await operations.sites()).map(summarise);
  const having = (wanted = query.condition): typeof all =>
    all.filter(({ condition }) =>
      wanted === 'attention' ? needsAttention(condition) : !wanted || condition === wanted,
    );
  const search = query.search?.trim().toLowerCase() ?? '';
  const matching = having()
    .filter((each) => !query.topic || each.topic === query.topic)
    .filter((each) => [each.name, each.topic, ...each.start].some((text) => text.toLowerCase().includes(search)))
    .sort((a, b) => CONDITIONS.indexOf(a.condition) - CONDITIONS.indexOf(b.condition));
  const totals = {
    sites: all.length,
    attention: having('attention').length,
    healthy: having('healthy').length,
    reviews: all.reduce((sum, { doubts }) => sum + doubts, having('review').length),
    records: all.reduce((sum, each) => sum + each.records, 0),
  };
  return { ...pageOf(matching, query), matching: matching.length, totals };
}

function shownSettings({ examples: _examples, login, ...others }: ApiSite): Site['settings'] {
  const emptied = Object.keys(login?.form ?? {}).map((input) => [input, '']);
  return { ...others, login: login && { ...login, form: Object.fromEntries(emptied) } };
}

async function describeSite(operations: Operations, name: string): Promise<Site> {
  const { wrapper, ...view } = await operations.site(name);
  const learned = wrapper && { rules: explain(wrapper), healthy: healthyBand(wrapper) };
  const isEditable = view.source === 'api' && !name.endsWith('.detail');
  const settings = isEditable ? shownSettings(await operations.givenSettings(view.partOf ?? name)) : undefined;
  return { ...view, ...summarise(view), ...learned, settings };
}

export function siteRoutes(api: Api, { operations, pages }: Services): void {
  const params = siteParams;

  api.get(
    '/sites',
    {
      schema: {
        tags,
        summary: 'List sites, the most urgent first',
        querystring: listQuery,
        response: { 200: siteList },
      },
    },
    ({ query }) => listSites(operations, query),
  );

  api.post(
    '/sites',
    { schema: { tags, summary: 'Add a site', body: newSite, response: { 201: site } } },
    async ({ body }, reply) => {
      await operations.createSite({ ...(await toNewSite(pages, body)), name: body.name });
      return reply.code(201).send(await describeSite(operations, body.name));
    },
  );

  api.get('/sites/:site', { schema: { tags, summary: 'Show a site', params, response: { 200: site } } }, (request) =>
    describeSite(operations, request.params.site),
  );

  api.patch(
    '/sites/:site',
    {
      schema: { tags, summary: "Change some of a site's settings", params, body: siteChanges, response: { 200: site } },
    },
    async (request) => {
      await operations.changeSite(request.params.site, await toSiteChanges(pages, request.body));
      return describeSite(operations, request.params.site);
    },
  );

  const commands = [
    ['DELETE', '', 'removeSite', 'Stop harvesting a site; its records and versions stay'],
    ['POST', '/run', 'run', 'Queue a harvest now'],
    ['POST', '/pause', 'pause', 'Pause the schedule'],
    ['POST', '/resume', 'resume', 'Resume the schedule'],
  ] as const;
  for (const [method, path, command, summary] of commands) {
    api.route({
      method,
      url: `/sites/:site${path}`,
      schema: { tags, summary, params, response: { 204: noContent } },
      async handler(request, reply) {
        await operations[command](request.params.site);
        return reply.code(204).send();
      },
    });
  }
}
