import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Paged } from '../../../jobs/operations/operations.js';
import type { ShownPage } from '../../../src/server/schemas/pages.js';
import type { Site, Topic } from '../../../src/server/schemas/sites.js';
import { apiUrl, post, request } from '../../api/client.js';
import { useResource } from '../../api/use-resource.js';
import { useSubmit } from '../../api/use-post.js';
import { Working } from '../../components/badge.js';
import { Button } from '../../components/button.js';
import { Header } from '../../components/layout.js';
import { Notice, Loaded } from '../../components/states.js';
import { go, href } from '../../route.js';
import { AddressForm } from './address-form.js';
import { ManySites, type Pasted } from './many-sites.js';
import { dropLesson, keptLesson, newLesson, type LessonState, type Subject } from './saved-lesson.js';
import { Workbench } from './workbench.js';

interface OpeningProps {
  name: string;
  topics: Topic[];
  onOpen(subject: Subject): void;
}

/** A site that is taught anew keeps its address, its topic and its way of fetching pages. */
function OpenSite({ name, topics, onOpen }: OpeningProps): VNode {
  const { error, submit } = useSubmit();
  async function open(): Promise<void> {
    const site = await request<Site>('GET', apiUrl(['sites', name]));
    const page = await post<ShownPage>(['pages'], { url: site.start[0], site: name });
    onOpen({ page, site: name, settings: {}, topic: topics.find((topic) => topic.name === site.topic) });
  }
  useEffect(() => void submit(open), []);
  if (!error) return <Working on="opening its first page" />;
  const settings = <Button href={href('sites', name, 'settings')}>Its settings</Button>;
  return (
    <Notice tone="bad" actions={settings}>
      {error.message}
    </Notice>
  );
}

export function Teach({ name }: { name?: string }): VNode {
  const topics = useResource<Paged<Topic>>(apiUrl(['topics'], { limit: 500 }), { live: false });
  const [lesson, setLesson] = useState<LessonState | undefined>(() => keptLesson(name));
  const [pasted, setPasted] = useState<Pasted | undefined>(undefined);
  const open = (subject: Subject): void => setLesson(newLesson(subject));

  function leave(): void {
    dropLesson(name);
    if (name) go('sites', name);
    else setLesson(undefined);
  }

  if (lesson) return <Workbench first={lesson} onLeave={leave} />;
  if (pasted) return <ManySites pasted={pasted} onLeave={() => setPasted(undefined)} />;
  return (
    <>
      {name ? (
        <Header title={`Teach ${name} anew`} />
      ) : (
        <Header
          title="Add a site"
          about="Paste a shop's address and see its products. Anything else is taught by clicking."
        />
      )}
      <Loaded from={topics}>
        {({ items }) =>
          name ? (
            <OpenSite name={name} topics={items} onOpen={open} />
          ) : (
            <AddressForm topics={items} onOpen={open} onPaste={setPasted} />
          )
        }
      </Loaded>
    </>
  );
}
