import { Check, Link2, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { SuggestedLink } from '../../../jobs/operations/answer-contract.js';
import type { Paged } from '../../../jobs/operations/operations.js';
import type { Offer } from '../../../src/answers/offer.js';
import { usePaged } from '../../api/use-resource.js';
import { Action } from '../../components/action.js';
import { Card } from '../../components/layout.js';
import { Empty, Loaded } from '../../components/states.js';
import { Table, type Column } from '../../components/table.js';
import { formatValue } from '../../format.js';
import { answerLink } from './offer.js';

const nameOf = (offers: Offer[]): string => offers.map(({ site, key }) => `${site}:${key}`).join();

const Side = ({ offer: { title, site, price } }: { offer: Offer }): VNode => (
  <span class="titled">
    <bdi>{title}</bdi>
    <span class="muted">{[site, formatValue(price)].filter(Boolean).join(' · ')}</span>
  </span>
);

function linkColumns(answer: (offers: Offer[], same: boolean) => Promise<void>): Column<SuggestedLink>[] {
  const answers = ({ offers }: SuggestedLink): VNode => (
    <span class="row unbroken">
      <Action icon={Check} run={() => answer(offers, true)} done="They are one product.">
        Same
      </Action>
      <Action icon={X} run={() => answer(offers, false)} done="They are kept apart.">
        Different
      </Action>
    </span>
  );
  return [
    { head: 'This offer', cell: ({ offers }) => <Side offer={offers[0]} /> },
    { head: 'And this', cell: ({ offers }) => <Side offer={offers[1]} /> },
    {
      head: 'Why',
      class: 'optional',
      cell: ({ reason }) => (reason === 'title' ? 'Similar titles' : 'One identifier, but the titles disagree'),
    },
    { head: 'Are they one product?', class: 'answers', cell: answers },
  ];
}

export function Suggestions({ topic }: { topic: string }): VNode {
  // Finding them reads every offer, and a harvest must not reorder what is being judged. So the list is loaded again only once it is answered.
  const links = usePaged<Paged<SuggestedLink>>(['topics', topic, 'links'], { limit: 20 }, { live: false });
  const [answered, setAnswered] = useState<SuggestedLink['offers'][]>([]);
  const open = links.data?.items.filter(({ offers }) => !answered.includes(offers));
  const isAnswered = open?.length === 0 && links.data!.items.length > 0;
  useEffect(() => void (isAnswered && links.reload()), [isAnswered]);

  async function answer(offers: Offer[], same: boolean): Promise<void> {
    await answerLink(topic, offers, same);
    setAnswered((earlier) => [...earlier, offers]);
  }
  return (
    <Card>
      <Loaded from={{ ...links, data: isAnswered ? undefined : open }}>
        {(items) =>
          items.length > 0 ? (
            <Table
              label="Suggested links"
              columns={linkColumns(answer)}
              rows={items}
              keyOf={({ offers }) => nameOf(offers)}
              paging={links.paging}
            />
          ) : (
            <Empty icon={Link2} title="No link is suggested" />
          )
        }
      </Loaded>
    </Card>
  );
}
