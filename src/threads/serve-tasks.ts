import { InputError } from '../engine/page/input-error.js';

export type TaskTable = Record<string, (...args: never[]) => unknown>;

/** An error loses its class and its code between threads, so a refusal travels as data. */
export type Reply = { value: unknown } | { refusal: Pick<InputError, 'code' | 'message' | 'field'> };

/** Gives the default export of a module that a thread pool runs. */
export function serveTasks(tasks: TaskTable): (call: { task: string; args: never[] }) => Reply {
  return ({ task, args }) => {
    try {
      return { value: tasks[task](...args) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { refusal: { code: error.code, message: error.message, field: error.field } };
    }
  };
}
