import { destination, pino, stdTimeFunctions, type DestinationStream, type Logger } from 'pino';
import { redactor } from '../src/config/redact.js';
import type { Config } from '../src/config/schema.js';

const STDERR = 2;

/** One JSON line an event, with the values that the configuration read from the environment masked. */
export function openLog(
  config: () => Config,
  stream: DestinationStream = destination({ dest: STDERR, sync: true }),
): Logger {
  return pino(
    {
      level: config().logLevel,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      hooks: { streamWrite: (line) => redactor(config().secrets)(line) },
    },
    stream,
  );
}
