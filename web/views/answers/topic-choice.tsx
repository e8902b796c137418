import { Inbox } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import type { Paged } from '../../../jobs/operations/operations.js';
import type { Topic } from '../../../src/server/schemas/sites.js';
import { apiUrl } from '../../api/client.js';
import { useResource } from '../../api/use-resource.js';
import { Select } from '../../components/inputs.js';
import { Header } from '../../components/layout.js';
import { Empty, Loaded, NotFound } from '../../components/states.js';
import { go } from '../../route.js';

interface TopicChoiceProps {
  section: string;
  title: string;
  about: string;
  /** Left out: the topic with the most sites. */
  name?: string;
  children(topic: Topic): ComponentChildren;
}

/** A view of one topic, under a header in which another can be chosen. */
export function TopicChoice({ section, title, about, name, children }: TopicChoiceProps): VNode {
  const topics = useResource<Paged<Topic>>(apiUrl(['topics'], { limit: 500 }));
  const all = topics.data?.items ?? [];
  const topic = name ? all.find((each) => each.name === name) : all.toSorted((a, b) => b.sites - a.sites)[0];
  return (
    <>
      <Header title={title} about={about}>
        {topic && all.length > 1 && (
          <Select
            label="Topic"
            options={all.map((each) => [each.name, each.name])}
            value={topic.name}
            onChoose={(chosen) => go(section, chosen)}
          />
        )}
      </Header>
      <Loaded from={topics}>
        {() =>
          topic ? (
            children(topic)
          ) : name ? (
            <NotFound>There is no such topic.</NotFound>
          ) : (
            <Empty icon={Inbox} title="No sites yet" />
          )
        }
      </Loaded>
    </>
  );
}
