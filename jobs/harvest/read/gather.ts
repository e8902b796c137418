import { without } from '../../../src/changes/change.js';
import type { Page } from '../../../src/engine/page/page.js';
import type { Tree } from '../../../src/engine/page/tree.js';
import type { Wrapper } from '../../../src/engine/profile/wrapper.js';
import { inspect, type PageSummary } from '../../../src/engine/trust/check/inspect.js';
import { addSummary, emptyTally, type Tally } from '../../../src/engine/trust/check/tally.js';
import type { RecordData, RecordText } from '../../../src/engine/values/fields.js';
import { isDoubt, type Doubt } from '../../../src/engine/wrapper/doubt.js';
import type { Extracted, Problem } from '../../../src/engine/wrapper/extract.js';
import type { Warning } from '../../../src/lifecycle/run.js';
import { obsoleteFields, type Site } from '../../site.js';

/** All that a run keeps of a list page or a detail page. It is plain JSON. */
export interface Reading {
  /** Only the first few have their `text`. */
  records: (Omit<Extracted, 'text'> & { text?: RecordText })[];
  summary: PageSummary;
}

export interface ReadPage {
  reading: Reading;
  url: string;
  /** Absent if the server said that it has not changed. */
  page?: Page;
}

/** A record as it can be published. */
export interface Taken {
  data: RecordData;
  /** The fields whose values did not parse or are in doubt. */
  stale: string[];
  doubts: Doubt[];
}

/** The values of one field and shape that are in doubt: how many, and the first of them with their records. */
export interface Doubted {
  count: number;
  sample: { doubt: Doubt; data: RecordData; url: string }[];
}

/** What is known of a run once its pages are read. Its size does not grow with the run's. */
export interface Gathered {
  tally: Tally;
  /** A few pages, the suspect ones first. */
  sample: Page[];
  firstRecords: RecordData[];
  /** A few records that were read with no problem. */
  soundRecords: Pick<Extracted, 'data' | 'text'>[];
  doubted: Doubted[];
  warnings: Warning[];
}

export interface Gatherer {
  /** Lets a page count towards the verdict. */
  judgeBy(read: ReadPage): void;
  take(read: ReadPage): Taken[];
  gathered(): Gathered;
}

export const SAMPLE_PAGES = 8;
const FIRST_RECORDS = 3;
const MAX_SHAPES = 50;
const DOUBTS_A_SHAPE = 50;
const MAX_MESSAGE_LENGTH = 200;

export function pushUpTo<Item>(list: Item[], max: number, item: Item): void {
  if (list.length < max) list.push(item);
}

export function readPage(wrapper: Wrapper, page: Page, parse?: () => Tree): Reading {
  const { records, summary } = inspect(wrapper, page, parse);
  return {
    records: records.map((record, at) =>
      at < FIRST_RECORDS ? record : { data: record.data, problems: record.problems },
    ),
    summary,
  };
}

export const topFieldOf = ({ field }: { field: string }): string => field.split('.')[0];

/** Sums up a run's pages, be they lists or detail pages. */
export function gatherer(wrapper: Wrapper, site: Site): Gatherer {
  const obsolete = obsoleteFields(wrapper, site);
  const tally = emptyTally();
  const [suspects, others]: Page[][] = [[], []];
  const firstRecords: RecordData[] = [];
  const soundRecords: Gathered['soundRecords'] = [];
  const doubted = new Map<string, Doubted>();
  const unparsed = new Map<string, { count: number; message: string }>();

  function note(problem: Problem, data: RecordData, url: string): void {
    if (site.ignored.includes(topFieldOf(problem))) return;
    if (!isDoubt(problem)) {
      const { count = 0, message = problem.message.slice(0, MAX_MESSAGE_LENGTH) } = unparsed.get(problem.field) ?? {};
      return void unparsed.set(problem.field, { count: count + 1, message });
    }
    const name = `${problem.field} ${problem.shape}`;
    if (!doubted.has(name) && doubted.size < MAX_SHAPES) doubted.set(name, { count: 0, sample: [] });
    const ofShape = doubted.get(name);
    // A string cut out of a page keeps the whole page in memory; a copy does not.
    if (ofShape && ofShape.count++ < DOUBTS_A_SHAPE)
      ofShape.sample.push(JSON.parse(JSON.stringify({ doubt: problem, data, url })) as Doubted['sample'][number]);
  }

  return {
    judgeBy({ reading: { summary }, page }) {
      addSummary(tally, summary);
      if (page && summary.state !== 'unavailable') pushUpTo(summary.suspect ? suspects : others, SAMPLE_PAGES, page);
    },
    take: ({ reading, url }) =>
      reading.records.map((record) => {
        const data = without(record.data, obsolete);
        pushUpTo(firstRecords, FIRST_RECORDS, data);
        if (record.text && record.problems.length === 0)
          pushUpTo(soundRecords, FIRST_RECORDS, { data, text: record.text });
        const problems = record.problems.filter((problem) => !obsolete.includes(topFieldOf(problem)));
        for (const problem of problems) note(problem, data, url);
        const lost = problems.filter((problem) => isDoubt(problem) || data[topFieldOf(problem)] === undefined);
        return { data, stale: [...new Set(lost.map(topFieldOf))], doubts: problems.filter(isDoubt) };
      }),
    gathered: () => ({
      ...{ tally, firstRecords, soundRecords },
      sample: [...suspects, ...others].slice(0, SAMPLE_PAGES),
      doubted: [...doubted.values()],
      warnings: [...unparsed].map(([field, { count, message }]) => ({
        code: 'unparsed-values',
        message: `Values of ${field} that could not be read: ${count}, such as: ${message}`,
      })),
    }),
  };
}
