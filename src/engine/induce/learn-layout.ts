import { matchExamples, type Lesson } from '../match/examples/match-examples.js';
import type { Layout, Note } from '../wrapper/wrapper.js';
import { induceLayout } from './induce-layout.js';

/** The whole pipeline, with examples as the evidence. */
export function learnLayout(lesson: Lesson): { layout: Layout; notes: Note[] } | undefined {
  const found = matchExamples(lesson);
  const layout = found && induceLayout(found.match, lesson.fields, lesson.classes);
  return found && layout && { layout, notes: found.notes };
}
