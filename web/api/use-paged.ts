import { useEffect, useRef } from 'preact/hooks';
import { useQuery } from '../route.js';
import { apiUrl } from './client.js';
import { useResource, type Resource, type ResourceOptions } from './use-resource.js';

export interface Paging {
  number: number;
  previous?(): void;
  next?(): void;
}

interface PagedOptions extends ResourceOptions {
  /** The key of the view's address that holds the cursors so far. Each list of one view needs its own. */
  pageKey?: string;
}

/** One page of a list at a time. Another query starts again from the first. */
export function usePaged<List extends { items: unknown[]; next?: string }>(
  parts: string[],
  query: Record<string, string | number | undefined> = {},
  { pageKey = 'page', ...options }: PagedOptions = {},
): Resource<List> & { paging: Paging } {
  const list = apiUrl(parts, query);
  const [{ [pageKey]: visited }, changeQuery] = useQuery();
  const pagedList = useRef(list);
  const cursors = (pagedList.current === list && visited?.split(' ')) || [];
  const turnTo = (wanted: string[]): void => changeQuery({ [pageKey]: wanted.join(' ') });
  const resource = useResource<List>(apiUrl(parts, { ...query, cursor: cursors.at(-1) }), options);
  const { data } = resource;
  const previous = cursors.length > 0 ? () => turnTo(cursors.slice(0, -1)) : undefined;
  const next = data?.next && data.next !== cursors.at(-1) ? () => turnTo([...cursors, data.next!]) : undefined;

  useEffect(() => {
    if (pagedList.current === list) return;
    pagedList.current = list;
    turnTo([]);
  }, [list]);
  // The last items of a filter can leave it while their page is open.
  useEffect(() => void (data?.items.length === 0 && previous?.()), [data]);
  return { ...resource, paging: { number: cursors.length + 1, previous, next } };
}
