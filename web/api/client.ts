import { observable } from '../observable.js';

export class ApiError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly field?: string,
  ) {
    super(message);
  }
}

export const needsToken = observable(false);

type Query = Record<string, string | number | undefined>;

export function apiUrl(parts: string[], query: Query = {}): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  const search = new URLSearchParams(given).toString();
  return `/api/v1/${parts.map(encodeURIComponent).join('/')}${search && `?${search}`}`;
}

export async function request<Answer>(method: string, url: string, body?: object): Promise<Answer> {
  const content = body && { headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  const response = await fetch(url, { method, ...content }).catch(() => {
    throw new ApiError('unreachable', 'The daemon does not answer. Check that it is running.');
  });
  if (response.status === 401) needsToken.set(true);
  const answer = await response.json().catch(() => undefined);
  if (response.ok) return answer;
  const { code = 'failed', message = `The server answered ${response.status}.`, field } = answer?.error ?? {};
  throw new ApiError(code, message, field);
}

export const post = <Answer>(parts: string[], body?: object): Promise<Answer> => request('POST', apiUrl(parts), body);
