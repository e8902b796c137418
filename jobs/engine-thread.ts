import { adapt } from '../src/adapt/adapt.js';
import { extend } from '../src/adapt/extend.js';
import { repair } from '../src/adapt/repair.js';
import { judge } from '../src/check/judge.js';
import { learn } from '../src/learn/learn.js';
import { placeExamples } from '../src/learn/place-examples.js';
import { relearnField } from '../src/learn/relearn-field.js';
import { InputError } from '../src/page/input-error.js';

const tasks = { adapt, extend, judge, learn, placeExamples, relearnField, repair };

export type Tasks = typeof tasks;

/** An error loses its class and its code between threads, so a refusal travels as data. */
export type Reply = { value: unknown } | { refusal: Pick<InputError, 'code' | 'message' | 'field'> };

export default function work({ task, args }: { task: keyof Tasks; args: unknown[] }): Reply {
  try {
    return { value: (tasks[task] as (...given: unknown[]) => unknown)(...args) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { refusal: { code: error.code, message: error.message, field: error.field } };
  }
}
