import { z } from 'zod';
import type { Paged, Paging } from '../../../jobs/operations/operations.js';
import { InputError } from '../../engine/page/input-error.js';

export const pagingQuery = z.strictObject({
  cursor: z.string().max(200).optional().describe('The `next` of the page before.'),
  limit: z.coerce.number().int().min(1).max(500).default(50),
});

export const pagedOf = <Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; next: z.ZodOptional<z.ZodString> }> =>
  z.object({ items: z.array(item), next: z.string().optional().describe('Absent from the last page.') });

/** One page of a list that is held whole. */
export function pageOf<Item>(items: Item[], { cursor = '0', limit }: Paging): Paged<Item> {
  if (!/^\d+$/.test(cursor))
    throw new InputError('bad-request', 'cursor: Pass the "next" of the page before.', 'cursor');
  const end = Number(cursor) + limit;
  return { items: items.slice(Number(cursor), end), next: end < items.length ? String(end) : undefined };
}
