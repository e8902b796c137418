import type { Evidence } from '../../src/engine/trust/proposal.js';
import type { Change } from '../../src/changes/change.js';
import type { RecordPair } from '../../src/changes/match-records.js';
import type { WatchRule } from '../../src/config/topic-schema.js';
import type { LastRefusal } from '../../src/store/proposals.js';
import type { Verdict } from '../../src/engine/trust/verdict.js';
import type { ChangeCounts, Run } from '../../src/lifecycle/run.js';
import type { Correction, Origin, Version, VersionStatus } from '../../src/lifecycle/version.js';
import type { Activity } from '../../src/lifecycle/state.js';
import type { Page } from '../../src/engine/page/page.js';
import type { Fields } from '../../src/engine/values/fields.js';
import type { Wrapper } from '../../src/engine/profile/wrapper.js';

/** The configuration file's topics and sites are read-only; the others came through the API. */
export type Source = 'file' | 'api';

export interface TopicView {
  name: string;
  source: Source;
  fields: Fields;
  key: string[];
  keywords: string[];
  watch: WatchRule[];
  sites: number;
}

export type { Activity };

export interface SiteSummary {
  name: string;
  topic: string;
  source: Source;
  /** Of one shop of a site with `urls`: that site. */
  partOf?: string;
  /** With any credentials taken out. */
  start: string[];
  schedule: string;
  timezone?: string;
  paused: boolean;
  /** `publish: false`. */
  shadow: boolean;
  repair: 'auto' | 'review' | 'off';
  activity?: Activity;
  /** Why the site has no wrapper, or its new examples are not in use. */
  problem?: string;
  lastRun?: Run;
  /** When a run last published, with changes or without. */
  lastPublishedAt?: string;
  nextRunAt?: string;
  records: number;
  /** The version that reads list pages. */
  version?: number;
  probation: boolean;
  heldRuns: number;
  reviewPending: boolean;
  /** The questions that wait for a person, with those of its detail pages, and the records that wait for them. */
  doubts: number;
  recordsInDoubt: number;
  /** The name that the wrapper of its detail pages goes by. */
  detail?: string;
  /** The topic's fields that the site has no rule for. */
  lacks: string[];
  /** The kinds of the alerts that are firing. */
  alerts: string[];
  /** Since the site was added. They only grow, so they serve as metrics' counters. */
  totals: ChangeCounts & { runs: Partial<Record<Verdict['status'], number>>; pages: number; repairs: number };
}

export interface SiteView extends SiteSummary {
  /** With the fields of detail pages. */
  fields: Fields;
  detailFields: string[];
  key: string[];
  wrapper?: Wrapper;
  /** The ids of the runs that can be released or discarded, oldest first. */
  held: string[];
  /** The version that reads its pages. */
  inUse?: VersionView;
  lastRefusal?: LastRefusal;
  firing: AlertView[];
}

export interface VersionView extends Version {
  status: VersionStatus;
}

/** What two wrappers read from the same pages. Records are paired by key, and the rest in page order. */
export interface Comparison {
  pairs: RecordPair[];
}

export interface VersionDiff extends Comparison {
  from: VersionView & { explanation: string };
  to: VersionView & { explanation: string };
}

export interface ReviewSummary {
  site: string;
  topic: string;
  /** Changes when the proposal does. Pass it with an answer, so that the answer is to what was seen. */
  id: string;
  origin: Origin;
  beforeFirstRun?: boolean;
  at: string;
  evidence: Evidence[];
}

/** Its `pairs` are the records that were last published, and those that the proposal would publish. */
export interface ReviewView extends ReviewSummary, Comparison {
  proposed: Wrapper;
  current?: Wrapper;
  pages: Page[];
  /** From the last healthy run. */
  oldPage?: Page;
  /** Those that can be taken back. */
  corrections: Correction[];
}

export interface FixResult extends Comparison {
  wrapper: Wrapper;
  /** The new version. Absent from a preview. */
  version?: number;
}

export interface Rehearsal {
  changes: Change[];
  /** The held runs and the run that would follow, as they would end. Newest first. */
  runs: Run[];
  /** How many the site would then have. */
  records: number;
  /** The fields that it would have no rule for. */
  lacks: string[];
  /** Why it could not be learned. */
  problem?: string;
}

export interface AlertView {
  site: string;
  kind: string;
  state: 'firing' | 'resolved';
  at: string;
  summary: string;
  details: Record<string, unknown>;
}

export interface QueueView {
  name: string;
  waiting: number;
  active: number;
  delayed: number;
  failed: number;
  failures: { site?: string; at: string; message: string }[];
}
