import { setMaxListeners } from 'node:events';
import { pino } from 'pino';
import type { Config } from '../../src/config/schema.js';
import type { Operations } from './operations.js';
import { openStore } from '../../src/store/connect.js';
import { inPlainWords } from '../../src/store/redis-error.js';
import { openContext, type Context } from '../context.js';
import { createOperations } from './create-operations.js';

/** Gives `work` the operations outside a daemon, and closes everything after it. */
export async function openSession(
  config: Config,
  work: (operations: Operations, context: Context) => Promise<void>,
): Promise<void> {
  const { client, close } = await openStore(config);
  setMaxListeners(0, client);
  const context = openContext(client, () => config, pino({ enabled: false }));
  try {
    await work(createOperations(context), context);
  } catch (error) {
    throw inPlainWords(error);
  } finally {
    await context.close().finally(close);
  }
}
