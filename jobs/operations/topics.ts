import { siteProblems, topicProblems, type Problem } from '../../src/config/consistency.js';
import { topicSchema, type Topic } from '../../src/config/topic-schema.js';
import type { Operations, TopicInput } from './operations.js';
import { InputError } from '../../src/engine/page/input-error.js';
import { topicRegister, type TopicEntry } from '../../src/store/registry.js';
import { announceUpdate } from '../../src/store/dashboard.js';
import type { Context } from '../context.js';
import { attendTo } from '../reconcile.js';
import { liveSites } from '../site.js';
import { topicSources } from '../wrappers/topic-sources.js';
import { checkName, parsed, refuseProblems } from './validation.js';

export async function requireTopic({ redis }: Context, name: string): Promise<TopicEntry> {
  const entry = await topicRegister.read(redis, name);
  if (entry && !entry.removed) return entry;
  const known = [...(await topicRegister.readAll(redis))].flatMap(([each, { removed }]) => (removed ? [] : each));
  const hint = known.length > 0 ? `The topics are: ${known.join(', ')}.` : 'No daemon has loaded any yet.';
  throw new InputError('topic-not-found', `There is no topic "${name}". ${hint}`, 'topic');
}

export function checkedTopic(name: string, input: TopicInput): Topic {
  checkName(name, 'topic');
  const topic = parsed(topicSchema, input);
  refuseProblems(topicProblems(topic));
  return topic;
}

function refuseFileTopic(name: string, entry: TopicEntry | undefined): void {
  if (entry?.source !== 'file' || entry.removed) return;
  throw new InputError('read-only', `The topic "${name}" comes from the configuration file. Change it there.`);
}

async function saveTopic(context: Context, name: string, input: TopicInput): Promise<void> {
  const { redis } = context;
  refuseFileTopic(name, await topicRegister.read(redis, name));
  const settings = checkedTopic(name, input);
  const ofSite =
    (site: string) =>
    ({ message }: Problem): Problem => ({ path: ['fields'], message: `${site}: ${message}` });
  for (const site of await liveSites(redis, name)) {
    refuseProblems(siteProblems(site.config, { [name]: settings }).map(ofSite(site.name)));
  }
  await topicRegister.save(redis, name, { source: 'api', settings });
  for (const site of await liveSites(redis, name)) await attendTo(context, site, true);
  await announceUpdate(redis);
}

/** A field that the topic has already stays as it is. */
export const withFields = (topic: Topic, fields: Topic['fields'] = {}): Topic => ({
  ...topic,
  fields: { ...topic.fields, ...fields, ...topic.fields },
});

export async function changeTopic(context: Context, name: string, { fields, watch }: Partial<Topic>): Promise<void> {
  const { settings } = await requireTopic(context, name);
  await saveTopic(context, name, { ...withFields(settings, fields), watch: watch ?? settings.watch });
}

export function topicOperations(
  context: Context,
): Pick<Operations, 'topics' | 'saveTopic' | 'changeTopic' | 'removeTopic' | 'topicWrappers'> {
  const { redis } = context;
  return {
    async topics() {
      const [topics, sites] = await Promise.all([topicRegister.readAll(redis), liveSites(redis)]);
      return [...topics].flatMap(([name, { source, removed, settings }]) => {
        const { fields, key, keywords = [], watch = [] } = settings;
        const own = sites.filter(({ topic }) => topic === name);
        return removed ? [] : { name, source, fields, key, keywords, watch, sites: own.length };
      });
    },

    saveTopic: (name, input) => saveTopic(context, name, input),
    changeTopic: (name, changes) => changeTopic(context, name, changes),

    async removeTopic(name) {
      const entry = await requireTopic(context, name);
      refuseFileTopic(name, entry);
      const [site] = await liveSites(redis, name);
      if (site)
        throw new InputError(
          'conflict',
          `The topic "${name}" still has sites, such as ${site.name}. Remove them first.`,
        );
      await topicRegister.save(redis, name, { ...entry, removed: true });
      await announceUpdate(redis);
    },

    topicWrappers: async (topic) =>
      (await topicSources(redis, await liveSites(redis, topic))).map(({ wrapper }) => wrapper),
  };
}
