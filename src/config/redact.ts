/** A shorter value, such as a port or `true`, would be found in every text and keeps nothing secret. */
const SHORTEST_SECRET = 6;

/** Gives a function that puts `${NAME}` back in place of each value that was read from the environment. */
export function redactor(secrets: Record<string, string>): (text: string) => string {
  const spellings = Object.entries(secrets)
    .filter(([, value]) => value.length >= SHORTEST_SECRET)
    .flatMap(([name, value]) =>
      [value, encodeURIComponent(value), JSON.stringify(value).slice(1, -1)].map((spelling) => ({ name, spelling })),
    )
    .sort((one, other) => other.spelling.length - one.spelling.length);
  return (text) => spellings.reduce((safe, { name, spelling }) => safe.replaceAll(spelling, () => `\${${name}}`), text);
}

/** JSON in which only the texts are masked, so that it stays JSON whatever the secrets are. */
export function redactedJson(value: unknown, redact: (text: string) => string): string {
  return JSON.stringify(value, (_, inner: unknown) => (typeof inner === 'string' ? redact(inner) : inner));
}
