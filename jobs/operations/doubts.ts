import { InputError } from '../../src/engine/page/input-error.js';
import { answerDoubt } from '../../src/engine/profile/wrapper.js';
import { questionsOf, type Question } from '../../src/lifecycle/doubt.js';
import type { SiteState } from '../../src/lifecycle/state.js';
import type { Write } from '../../src/store/lease.js';
import { saveListing } from '../../src/store/runs.js';
import { readStatus } from '../../src/store/site-status.js';
import { readVersionWrapper, saveLearned } from '../../src/store/versions.js';
import type { Context } from '../context.js';
import { detailOf, liveSites, requireSite, sitesNamed, type Site } from '../site.js';
import { withTurn, type Turn } from '../turn.js';

export interface DoubtView extends Question {
  site: string;
  topic: string;
}

export interface DoubtOperations {
  /** The questions that wait for a person, of all sites or of one with its detail pages. Oldest first. */
  doubts(site?: string): Promise<DoubtView[]>;
  /** Takes the `answer` of one of a question's choices, remembers it, and queues the harvest that releases what waited. */
  answerDoubt(site: string, id: string, answer: string): Promise<void>;
}

function requireChoice(site: Site, state: SiteState, id: string, answer: string): void {
  const question = questionsOf(state).find((each) => each.id === id);
  if (!question) {
    const hint = 'It may have been settled meanwhile: `rewrap review` lists those that are open.';
    throw new InputError('doubt-not-found', `${site.name} has no doubt "${id}". ${hint}`);
  }
  if (!question.choices.some((choice) => choice.answer === answer)) {
    throw new InputError(
      'bad-request',
      `"${answer}" is none of the choices of doubt ${id}. Look at it again.`,
      'answer',
    );
  }
}

async function answerWrites({ context, site, state }: Turn, id: string, answer: string): Promise<Write[]> {
  const removal = state.removalDoubts?.find((doubt) => doubt.id === id);
  if (removal) {
    state.removalDoubts = state.removalDoubts!.filter((doubt) => doubt !== removal);
    // The listing starts anew from its next run, and the person's word is the second look that a great loss needs.
    state.massLoss = true;
    return [saveListing(site, removal.url, undefined)];
  }
  const doubt = state.valueDoubts!.find((each) => each.id === id)!;
  state.valueDoubts = state.valueDoubts!.filter((each) => each !== doubt);
  const wrapper = (await readVersionWrapper(context.redis, site, state.current!))!;
  const candidate = doubt.candidates.find((each) => each.id === answer)?.id ?? null;
  return [saveLearned(site, state.current!, answerDoubt(wrapper, doubt, candidate))];
}

export function doubtOperations(context: Context): DoubtOperations {
  const { redis } = context;
  return {
    async doubts(name) {
      const lists = name === undefined ? await liveSites(redis) : await sitesNamed(redis, name);
      const sites = lists.flatMap((site) => (site.list ? site : [site, detailOf(site) ?? []].flat()));
      const views = sites.map(async (site) =>
        questionsOf((await readStatus(redis, site)).state).map((each) => ({
          ...each,
          site: site.name,
          topic: site.topic,
        })),
      );
      return (await Promise.all(views)).flat().sort((a, b) => a.since.localeCompare(b.since));
    },

    async answerDoubt(name, id, answer) {
      const site = await requireSite(redis, name);
      // A bad request must not take the lease, which would stop a harvest for nothing.
      requireChoice(site, (await readStatus(redis, site)).state, id, answer);
      await withTurn(context, site, 'publishing', async (turn) => {
        requireChoice(site, turn.state, id, answer);
        await turn.commit(await answerWrites(turn, id, answer));
      });
      await context.queues.add('harvest', (site.list ?? site).name);
    },
  };
}
