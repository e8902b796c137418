import { z } from 'zod';
import { InputError } from '../../engine/page/input-error.js';
import type { Api, Services } from '../api.js';
import { shownPage } from '../schemas/pages.js';
import { pagedOf, pageOf, pagingQuery } from '../schemas/paging.js';
import { fixResult } from '../schemas/reviews.js';
import { siteParams } from '../schemas/sites.js';
import { correction, version } from '../schemas/versions.js';

const tags = ['versions'];

export function versionRoutes(api: Api, { operations, pages }: Services): void {
  api.get(
    '/sites/:site/versions',
    {
      schema: {
        tags,
        summary: "List the versions of a site's wrapper, the newest first",
        params: siteParams,
        querystring: pagingQuery,
        response: { 200: pagedOf(version) },
      },
    },
    async ({ params, query }) => pageOf(await operations.versions(params.site), query),
  );

  api.post(
    '/sites/:site/rollback',
    {
      schema: {
        tags,
        summary: 'Withdraw the current version in favour of another',
        params: siteParams,
        body: z.strictObject({ version: z.int().min(1).optional().describe('By default the one before.') }),
        response: { 200: version },
      },
    },
    ({ params, body }) => operations.rollback(params.site, body.version),
  );

  api.get(
    '/sites/:site/page',
    {
      schema: {
        tags,
        summary: 'Open the list page last saved, read by the current version',
        params: siteParams,
        response: { 200: shownPage },
      },
    },
    async ({ params }) => {
      const [{ wrapper }, [page]] = await Promise.all([
        operations.site(params.site),
        operations.savedPages(params.site),
      ]);
      if (!page) throw new InputError('page-not-found', 'No page of this site has been saved yet. Run it first.');
      return pages.show(page, wrapper);
    },
  );

  api.post(
    '/sites/:site/fix',
    {
      schema: {
        tags,
        summary: 'Relearn one field from one value',
        params: siteParams,
        body: correction.extend({ apply: z.boolean().default(false).describe('Without it, nothing changes.') }),
        response: { 200: fixResult },
      },
    },
    async ({ params, body: { apply, ...given } }) => {
      const { wrapper, ...result } = await operations.fix(params.site, await pages.placeCorrection(given), {
        preview: !apply,
      });
      const [page] = await operations.savedPages(params.site);
      return { ...result, page: page && (await pages.show(page, wrapper)) };
    },
  );
}
