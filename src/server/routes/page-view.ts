import { z } from 'zod';
import { redactor } from '../../config/redact.js';
import type { Api, Services } from '../api.js';
import { textReply } from '../openapi.js';
import { fetchAsset } from '../pages/fetch-asset.js';
import { HARVESTED_PAGE_POLICY } from '../policies.js';

const tags = ['teaching'];
const viewParams = z.object({
  page: z.string(),
  hosts: z.enum(['own', 'all']).describe("Whether styles and images come only from the page's own origin."),
});

export function pageViewRoutes(api: Api, services: Services): void {
  const { pages } = services;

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
      // As a site that is saved through the API would be allowed.
      const config = services.config();
      const allowPrivateNetwork = config.defaults.allowPrivateNetwork ?? config.allowPrivateNetwork;
      const { type, body } = await fetchAsset(await pages.get(page), { number: asset, hosts, allowPrivateNetwork });
      return reply.type(type).header('cache-control', 'private, max-age=600').send(body);
    },
  );
}
