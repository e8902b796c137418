import { adapt } from '../src/adapt/adapt.js';
import { extend } from '../src/adapt/extend.js';
import { repair } from '../src/adapt/repair.js';
import { judge } from '../src/check/judge.js';
import { learn } from '../src/learn/learn.js';
import { placeExamples } from '../src/learn/place-examples.js';
import { relearnField } from '../src/learn/relearn-field.js';
import { serveTasks } from '../src/threads/serve-tasks.js';

const tasks = { adapt, extend, judge, learn, placeExamples, relearnField, repair };

export type Tasks = typeof tasks;

export default serveTasks(tasks);
