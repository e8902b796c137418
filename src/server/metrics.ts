import { collectDefaultMetrics, Counter, Gauge, Registry } from 'prom-client';
import type { Operations } from '../../jobs/operations/operations.js';
import type { QueueView, SiteSummary } from '../../jobs/operations/views.js';
import { conditionOf } from './condition.js';
import { refusedJob, requireReady } from './readiness.js';

type Sample = [labels: Record<string, string>, value: number | undefined];

interface Metric<Subject> {
  name: string;
  help: string;
  samples(subject: Subject): Sample[];
}

const one = (value: number | undefined): Sample[] => [[{}, value]];
const by = (label: string, values: Record<string, number | undefined>): Sample[] =>
  Object.entries(values).map(([key, value]) => [{ [label]: key }, value]);
const seconds = (time?: string): number | undefined => (time ? Date.parse(time) / 1000 : undefined);

const SITE_METRICS: Metric<SiteSummary>[] = [
  {
    name: 'rewrap_site_condition',
    help: "1 for the site's present condition.",
    samples: (site) => by('condition', { [conditionOf(site)]: 1 }),
  },
  {
    name: 'rewrap_site_alert',
    help: '1 for each kind of alert that is firing.',
    samples: (site) => site.alerts.map((kind) => [{ kind }, 1]),
  },
  { name: 'rewrap_site_records', help: 'Records stored.', samples: (site) => one(site.records) },
  { name: 'rewrap_site_held_runs', help: 'Runs held back.', samples: (site) => one(site.heldRuns) },
  { name: 'rewrap_site_doubts', help: 'Questions that wait for a person.', samples: (site) => one(site.doubts) },
  {
    name: 'rewrap_site_records_in_doubt',
    help: 'Records that wait for their answers.',
    samples: (site) => one(site.recordsInDoubt),
  },
  {
    name: 'rewrap_site_last_run_timestamp_seconds',
    help: 'When the last run began.',
    samples: (site) => one(seconds(site.lastRun?.at)),
  },
  {
    name: 'rewrap_site_last_published_timestamp_seconds',
    help: 'When a run last published, with changes or without.',
    samples: (site) => one(seconds(site.lastPublishedAt)),
  },
  {
    name: 'rewrap_site_last_run_duration_seconds',
    help: 'How long the last run took.',
    samples: ({ lastRun }) => one(lastRun && lastRun.durationMs / 1000),
  },
  { name: 'rewrap_site_runs_total', help: 'Runs, by verdict.', samples: (site) => by('verdict', site.totals.runs) },
  { name: 'rewrap_site_pages_total', help: 'List pages read.', samples: (site) => one(site.totals.pages) },
  { name: 'rewrap_site_repairs_total', help: 'Repairs put to use.', samples: (site) => one(site.totals.repairs) },
  {
    name: 'rewrap_site_changes_total',
    help: 'Changes published.',
    samples: ({ totals: { added, changed, removed } }) => by('op', { added, changed, removed }),
  },
];

const QUEUE_JOBS: Metric<QueueView> = {
  name: 'rewrap_queue_jobs',
  help: 'Jobs, by state.',
  samples: ({ waiting, active, delayed, failed }) => by('state', { waiting, active, delayed, failed }),
};

function register(registry: Registry, { name, help }: Pick<Metric<never>, 'name' | 'help'>, samples: Sample[]): void {
  // A metric that has no label names starts out with a sample of 0.
  const options = { name, help, labelNames: Object.keys(samples[0]?.[0] ?? { site: '' }), registers: [registry] };
  const metric = name.endsWith('_total') ? new Counter(options) : new Gauge(options);
  for (const [labels, value] of samples) if (value !== undefined) metric.inc(labels, value);
}

const labelled = (common: Record<string, string>, samples: Sample[]): Sample[] =>
  samples.map(([labels, value]) => [{ ...common, ...labels }, value]);

/** Figures about sites come from Redis at each scrape, so every daemon reports the same ones and a restart loses none. */
export function createMetrics(operations: Operations): () => Promise<string> {
  const ofProcess = new Registry();
  collectDefaultMetrics({ register: ofProcess });

  return async () => {
    const stored = await requireReady(operations)
      .then(() => Promise.all([operations.sites(), operations.queues(), refusedJob(operations)]))
      .catch(() => undefined);
    const [sites, queues] = stored ?? [[], []];
    const registry = new Registry();
    register(
      registry,
      { name: 'rewrap_ready', help: '1 while Redis can take work.' },
      one(stored && !stored[2] ? 1 : 0),
    );
    for (const metric of SITE_METRICS) {
      const samples = sites.flatMap((site) => labelled({ site: site.name, topic: site.topic }, metric.samples(site)));
      register(registry, metric, samples);
    }
    const jobs = queues.flatMap((queue) => labelled({ queue: queue.name }, QUEUE_JOBS.samples(queue)));
    register(registry, QUEUE_JOBS, jobs);
    return Registry.merge([registry, ofProcess]).metrics();
  };
}
