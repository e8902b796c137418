import { useState } from 'preact/hooks';
import { apiUrl } from './client.js';
import { useResource, type Resource, type ResourceOptions } from './use-resource.js';

export interface Paging {
  number: number;
  previous?(): void;
  next?(): void;
}

/** One page of a list at a time. Another query starts again from the first. */
export function usePaged<List extends { next?: string }>(
  parts: string[],
  query: Record<string, string | number> = {},
  options?: ResourceOptions,
): Resource<List> & { paging: Paging } {
  const list = apiUrl(parts, query);
  const [visited, setVisited] = useState({ list, cursors: [] as string[] });
  const cursors = visited.list === list ? visited.cursors : [];
  const resource = useResource<List>(apiUrl(parts, { ...query, cursor: cursors.at(-1) }), options);
  const next = resource.data?.next;
  return {
    ...resource,
    paging: {
      number: cursors.length + 1,
      previous: cursors.length > 0 ? () => setVisited({ list, cursors: cursors.slice(0, -1) }) : undefined,
      next: next && next !== cursors.at(-1) ? () => setVisited({ list, cursors: [...cursors, next] }) : undefined,
    },
  };
}
