import { readPriceList } from '../src/config/price-list.js';
import { discover } from '../src/engine/discover.js';
import { firstWrapper } from './wrappers/first-wrapper.js';
import { teach, teachFromStale } from '../src/engine/teach.js';
import { learn } from '../src/engine/learn.js';
import { extend } from './wrappers/extend.js';
import { repair } from '../src/engine/repair.js';
import { judge } from '../src/engine/check.js';
import { relearnField } from '../src/engine/correct.js';
import { serveTasks } from '../src/threads/serve-tasks.js';

const tasks = {
  discover,
  extend,
  firstWrapper,
  teach,
  teachFromStale,
  judge,
  learn,
  readPriceList,
  relearnField,
  repair,
};

export type Tasks = typeof tasks;

export default serveTasks(tasks);
