import { useEffect, useState, useRef } from 'preact/hooks';
import { request, apiUrl, type ApiError } from './client.js';
import { onChange } from './live.js';
import { useQuery } from '../route.js';

export interface Resource<Data> {
  /** Stays while a newer answer is awaited, and when that fails. */
  data?: Data;
  error?: ApiError;
  reload(): void;
}

export interface ResourceOptions {
  /** Only this site's changes load it again. */
  site?: string;
  /** False for what a person is judging, which must not change under their eyes. */
  live?: boolean;
}

/** A view rests this many times as long as its last answer took, so an open dashboard never keeps a daemon busy. */
const REST_FACTOR = 8;
const LEAST_REST_MS = 400;
const MOST_REST_MS = 5000;

export function useResource<Data>(url: string, { site, live = true }: ResourceOptions = {}): Resource<Data> {
  const [state, setState] = useState<Omit<Resource<Data>, 'reload'>>({});
  const [attempt, setAttempt] = useState(0);

  useEffect(() => {
    let stopped = false;
    let busy = false;
    let wanted = false;

    async function load(): Promise<void> {
      wanted = busy;
      if (busy || stopped) return;
      busy = true;
      const began = performance.now();
      const answer = await request<Data>('GET', url).then(
        (data) => ({ data, error: undefined }),
        (error: ApiError) => ({ error }),
      );
      if (!stopped) setState((before) => ({ ...before, ...answer }));
      const rest = Math.min(MOST_REST_MS, Math.max(LEAST_REST_MS, (performance.now() - began) * REST_FACTOR));
      await new Promise((resolve) => setTimeout(resolve, rest));
      busy = false;
      if (wanted) void load();
    }

    void load();
    const unsubscribe = onChange((sites) => {
      if (live && (!site || !sites || sites.includes(site))) void load();
    });
    return () => {
      stopped = true;
      unsubscribe();
    };
  }, [url, attempt]);

  return { ...state, reload: () => setAttempt(attempt + 1) };
}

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
