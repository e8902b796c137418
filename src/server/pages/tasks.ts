import { adapt } from '../../engine/adapt.js';
import { learn } from '../../engine/learn.js';
import type { Page } from '../../engine/page/page.js';
import { serveTasks } from '../../threads/serve-tasks.js';
import { extract } from '../../engine/extract.js';
import { locate } from '../../engine/wrapper/locate.js';
import type { Wrapper } from '../../engine/profile/wrapper.js';
import type { PageRecord } from '../schemas/pages.js';
import { defuse } from './defuse.js';

function read(wrapper: Wrapper, page: Page): PageRecord[] {
  const located = locate(wrapper, page);
  return extract(wrapper, page).map((record, index) => ({ ...record, places: located[index].values }));
}

const tasks = { adapt, defuse, learn, read };

export type Tasks = typeof tasks;

export default serveTasks(tasks);
