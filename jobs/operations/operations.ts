import type { Change, StoredRecord } from '../../src/changes/change.js';
import type { ApiSite } from '../../src/config/site-schema.js';
import type { Topic } from '../../src/config/topic-schema.js';
import type { Correction } from '../../src/lifecycle/version.js';
import type { Run } from '../../src/lifecycle/run.js';
import type { Page } from '../../src/engine/page/page.js';
import type { Fields } from '../../src/engine/values/fields.js';
import type { Wrapper } from '../../src/engine/profile/wrapper.js';
import type { LessonPages, Sessions } from '../../src/store/dashboard.js';
import type { Look, LookInput } from './look-at.js';
import type { DoubtOperations } from './doubts.js';
import type { ChangeOperations, CompareOperations } from './answer-contract.js';
import type {
  AlertView,
  FixResult,
  QueueView,
  Rehearsal,
  ReviewSummary,
  ReviewView,
  SiteSummary,
  SiteView,
  TopicView,
  VersionDiff,
  VersionView,
} from './views.js';

export interface Paging {
  /** The `next` of the page before. */
  cursor?: string;
  limit: number;
}

export interface Paged<Item> {
  items: Item[];
  next?: string;
}

export interface RecordQuery extends Paging {
  /** Each word is sought in the values as the dashboard shows them, whatever their case and accents. */
  search?: string;
  /** By default, the present records. */
  show?: 'present' | 'stale' | 'removed';
  /** The field that `min`, `max` and `is` are about. */
  field?: string;
  min?: number;
  max?: number;
  is?: string;
  /** A field, or `_at` for the last change. Left out: no particular order. */
  sort?: string;
  order?: 'asc' | 'desc';
  /** In which prices are shown and texts are ordered. */
  locale?: string;
}

export interface ExportOptions {
  format: 'jsonl' | 'csv';
  site?: string;
  /** The locale of the spreadsheet that is to open the CSV. */
  spreadsheet?: string;
  /** Adds the time at which a record was last seen to CSV. JSON lines always have it. */
  seen?: boolean;
}

export type TopicInput = Omit<Topic, 'key'> & { key?: string[] };

/** The settings that the API may give a site. None of them reads a file or the environment, or opens a network. */
export type SiteInput = ApiSite;

export interface NewSite extends SiteInput {
  name: string;
  /** Makes the topic too. Refused if it exists. */
  newTopic?: TopicInput;
  /** Fields that its topic gains first. */
  newFields?: Fields;
  /** The pages that the examples or the wrapper were taken from, so that they need not be fetched again. */
  pages?: Page[];
  /** An adapted proposal that a person accepted. It becomes version 1. */
  wrapper?: Wrapper;
  /** What becomes of the records of a removed site that had this name. It must be said if that was another shop. */
  former?: 'keep' | 'purge';
}

/** A setting that is left out stays as it is, and one that is null goes back to its default. */
export type SiteChanges = { [Key in keyof Omit<SiteInput, 'topic'>]?: SiteInput[Key] | null } & Pick<
  NewSite,
  'newFields'
>;

export type { Correction };

/** What a person may decide that leads to publishing. A review and a run go by their ids, a version by its number. */
export type Decision =
  | { approve: string }
  | { release: string }
  | { rollback: number }
  | { fix: Correction }
  | { change: SiteChanges }
  | { add: Omit<NewSite, 'name'> };

/**
 * All that can be asked of a running Rewrap, by the command line and by the HTTP API alike.
 *
 * What cannot be done throws an InputError. Its code ends in `not-found` for a site, topic, version, run, record or
 * review that does not exist, and is `read-only`, `site-exists`, `topic-exists` or `conflict` where the present state
 * forbids the request.
 */
export interface Operations extends DoubtOperations, ChangeOperations, CompareOperations {
  topics(): Promise<TopicView[]>;
  /** Makes or changes a topic. */
  saveTopic(name: string, topic: TopicInput): Promise<void>;
  /** Adds fields, or replaces the watch rules, and leaves the rest of the topic as it is. */
  changeTopic(name: string, changes: Partial<Pick<Topic, 'fields' | 'watch'>>): Promise<void>;
  removeTopic(name: string): Promise<void>;
  /** The proven wrappers of a topic's sites: what a new site is adapted from. */
  topicWrappers(topic: string): Promise<Wrapper[]>;

  /** Every site, by name. */
  sites(): Promise<SiteSummary[]>;
  site(name: string): Promise<SiteView>;
  /** Finds the products at an address, and the settings that a site needs to watch them. Nothing is stored. */
  look(input: LookInput, stop?: AbortSignal): Promise<Look>;
  createSite(site: NewSite): Promise<void>;
  /** What the API was told of one of its own sites, secrets included. */
  givenSettings(name: string): Promise<SiteInput>;
  changeSite(name: string, changes: SiteChanges): Promise<void>;
  /** Stops harvesting. Records and versions stay, and serve again if the site is added back. */
  removeSite(name: string): Promise<void>;
  /** Publishes `removed` for each record of a removed site, and deletes all that is stored of it. */
  purgeSite(name: string): Promise<{ records: number }>;

  /** Queues a harvest, also of a paused site. */
  run(site: string): Promise<void>;
  pause(site: string): Promise<void>;
  resume(site: string): Promise<void>;
  /** Newest first. Their number is bounded. */
  runs(site: string): Promise<Run[]>;
  /** Publishes a held run (by default the newest) without its check, and takes it as the new normal. */
  release(site: string, run?: string): Promise<Run>;
  /** Drops a held run, or by default all of them. Returns their ids. */
  discard(site: string, run?: string): Promise<string[]>;

  records(site: string, query: RecordQuery): Promise<Paged<StoredRecord>>;
  /** Oldest first. */
  history(site: string, key: string): Promise<Change[]>;
  /** What one run published, as far as the records' histories reach back. */
  changesOfRun(site: string, run: string): Promise<Change[]>;
  /** The present records, as chunks of text. Shadow sites are included only by name. */
  export(topic: string, options: ExportOptions): Promise<AsyncIterable<string>>;
  /** Replays the present records into the topic's stream, as `snapshot` entries. */
  snapshot(topic: string, site?: string): Promise<{ sites: number; records: number }>;

  /** Newest first. */
  versions(site: string): Promise<VersionView[]>;
  /** Compares two versions on saved pages. `to` is by default the current one, and `from` the one before `to`. */
  diff(site: string, from?: number, to?: number): Promise<VersionDiff>;
  /** Withdraws the current version in favour of another, by default the one before. */
  rollback(site: string, version?: number): Promise<VersionView>;
  /** The list pages last saved: those that `fix` learns from. */
  savedPages(site: string): Promise<Page[]>;
  fix(site: string, correction: Correction, options: { preview: boolean }): Promise<FixResult>;

  reviews(): Promise<ReviewSummary[]>;
  review(site: string): Promise<ReviewView>;
  approve(site: string, id?: string): Promise<VersionView>;
  /** A later proposal that reads the same records is not offered again. */
  reject(site: string, id?: string): Promise<void>;
  /** Relearns one field of the proposal, which goes on waiting for `approve`. */
  correct(site: string, correction: Correction, id?: string): Promise<ReviewView>;
  /** Takes back the correction of one field of the proposal. */
  undoCorrection(site: string, field: string, id?: string): Promise<ReviewView>;
  /** What a decision would publish. It changes nothing, but fetches the site's pages as a run does. */
  rehearse(site: string, decision: Decision, stop: AbortSignal): Promise<Rehearsal>;

  /** Those that are firing now. */
  alerts(): Promise<AlertView[]>;
  /** Newest first. */
  alertHistory(paging: Paging): Promise<Paged<AlertView>>;
  queues(): Promise<QueueView[]>;
  sessions: Sessions;
  lessonPages: LessonPages;
  /** Rejects, with the reason, while Redis cannot take work. */
  ready(): Promise<void>;
  /** Tells of changes that any daemon or command makes, until the returned function is called. Best effort. */
  subscribe(listener: (event: { site?: string }) => void): () => void;
}
