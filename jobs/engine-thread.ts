import { adapt } from '../src/engine/adapt.js';
import { extend } from '../src/engine/extend.js';
import { repair } from '../src/engine/repair.js';
import { judge } from '../src/engine/check.js';
import { learn } from '../src/engine/learn.js';
import { placeExamples } from '../src/engine/match/examples/place-examples.js';
import { relearnField } from '../src/engine/induce/relearn-field.js';
import { serveTasks } from '../src/threads/serve-tasks.js';

const tasks = { adapt, extend, judge, learn, placeExamples, relearnField, repair };

export type Tasks = typeof tasks;

export default serveTasks(tasks);
