import { lessonPageStore, sessionStore } from '../../src/store/dashboard.js';
import type { Operations } from './operations.js';
import type { Context } from '../context.js';
import { lookAt } from './look-at.js';
import { doubtOperations } from './doubts.js';
import { changeOperations } from './changes.js';
import { compareOperations } from './compare.js';
import { overview } from './overview.js';
import { recordOperations } from './records.js';
import { rehearse } from './rehearse.js';
import { reviewOperations } from './reviews.js';
import { runOperations } from './runs.js';
import { siteEditing } from './site-editing.js';
import { topicOperations } from './topics.js';
import { versionOperations } from './versions.js';

/** They need only Redis: work that needs a daemon is queued for one. */
export function createOperations(context: Context): Operations {
  return {
    sessions: sessionStore(context.redis),
    lessonPages: lessonPageStore(context.redis),
    rehearse: (name, decision, stop) => rehearse(context, createOperations, { name, decision, stop }),
    look: (input, stop) => lookAt(context, input, stop),
    ...overview(context),
    ...topicOperations(context),
    ...siteEditing(context),
    ...runOperations(context),
    ...recordOperations(context),
    ...changeOperations(context),
    ...compareOperations(context),
    ...versionOperations(context),
    ...reviewOperations(context),
    ...doubtOperations(context),
  };
}
