import type { z } from 'zod';
import type { NewSite, SiteChanges } from '../../../jobs/operations/operations.js';
import type { ApiSite } from '../../config/site-schema.js';
import { InputError } from '../../engine/page/input-error.js';
import type { newSite, siteChanges } from '../schemas/sites.js';
import type { OpenPages } from './open-pages.js';

/* A request names open pages and offsets in them. The operations take the pages themselves, and paths. */

type Taught = Pick<ApiSite, 'examples' | 'detail'>;
type Request = Taught & { page?: string; detailPage?: string };

async function placed(pages: OpenPages, { examples, detail, page, detailPage }: Request): Promise<Taught> {
  const place = async (id?: string, given?: Taught['examples']): Promise<Taught['examples']> =>
    id && given ? pages.placeExamples(id, given) : given;
  return {
    ...(examples && { examples: await place(page, examples) }),
    ...(detail && { detail: { ...detail, examples: await place(detailPage, detail.examples) } }),
  };
}

export async function toNewSite(
  pages: OpenPages,
  request: Omit<z.infer<typeof newSite>, 'name'>,
): Promise<Omit<NewSite, 'name'>> {
  const { page, detailPage: _detailPage, acceptProposal, ...input } = request;
  const open = page === undefined ? undefined : await pages.get(page);
  const proposal = acceptProposal ? open?.proposals.get(input.topic) : undefined;
  if (acceptProposal && !proposal) {
    const message = 'No proposal has been previewed on this page for this topic.';
    throw new InputError('bad-request', message, 'acceptProposal');
  }
  // A field that the proposal found nothing for may since have been clicked on a product's own page.
  const ofList = Object.entries(proposal?.fields ?? {}).filter(([name]) => !input.detail?.fields.includes(name));
  const wrapper = proposal && { ...proposal, fields: Object.fromEntries(ofList) };
  return { ...input, ...(await placed(pages, request)), pages: open && [open.page], wrapper };
}

export async function toSiteChanges(pages: OpenPages, request: z.infer<typeof siteChanges>): Promise<SiteChanges> {
  const { page: _page, detailPage: _detailPage, unset = [], ...changes } = request;
  return { ...Object.fromEntries(unset.map((key) => [key, null])), ...changes, ...(await placed(pages, request)) };
}
