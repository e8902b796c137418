/** Whether another try within the same run may help. */
const RETRYABLE = {
  'bad-url': false,
  'private-address': false,
  'too-many-redirects': false,
  'page-too-large': false,
  'unknown-compression': false,
  'robots-disallowed': false,
  'retry-later': false,
  'no-browser': false,
  'not-found': false,
  'no-search-form': false,
  'no-cursor': false,
  'not-a-sitemap': false,
  'no-login-form': false,
  'login-refused': false,
  'signed-out': false,
  'http-error': false,
  'server-error': true,
  'robots-unavailable': true,
  'render-failed': true,
  unreachable: true,
  timeout: true,
};

export type FetchErrorCode = keyof typeof RETRYABLE;

/** A page could not be had. The message is fit for a person, and holds no header, cookie or password. */
export class FetchError extends Error {
  override readonly name = 'FetchError';
  readonly retryable: boolean;

  constructor(
    readonly code: FetchErrorCode,
    message: string,
    readonly url: string,
    readonly status?: number,
  ) {
    super(message);
    this.retryable = RETRYABLE[code];
  }
}

export const tooLarge = (url: string, maxBytes: number): FetchError =>
  new FetchError('page-too-large', `${url} is larger than limits.maxPageBytes (${maxBytes} bytes).`, url);

export function errorOfStatus(url: string, status: number): FetchError {
  const message = `${url} answered with HTTP status ${status}.`;
  if (status === 404 || status === 410) return new FetchError('not-found', message, url, status);
  return new FetchError(
    status >= 500 || status === 429 || status === 408 ? 'server-error' : 'http-error',
    message,
    url,
    status,
  );
}
