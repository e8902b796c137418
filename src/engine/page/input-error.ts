/** The caller's input cannot be used. The message says what to change; trying again unchanged will not help. */
export class InputError extends Error {
  override readonly name: string = 'InputError';

  constructor(
    /** Stable, for programs: `example-not-found`, `page-too-large`, ... */
    readonly code: string,
    message: string,
    readonly field?: string,
  ) {
    super(message);
  }
}
