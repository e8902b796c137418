import { CheckCheck } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Paged } from '../../../jobs/operations/operations.js';
import type { Doubt, ReviewSummary } from '../../../src/server/schemas/reviews.js';
import { apiUrl, post } from '../../api/client.js';
import { usePaged, useResource } from '../../api/use-resource.js';
import { Card, Header } from '../../components/layout.js';
import { Empty, Loaded } from '../../components/states.js';
import { Table, type Column } from '../../components/table.js';
import { Time } from '../../components/value.js';
import { href } from '../../route.js';
import { originOf } from '../site/versions.js';
import { Action } from '../../components/action.js';
import { formatValue, plural } from '../../format.js';

/** One question, with a button for each answer. */
function DoubtCard({ doubt }: { doubt: Doubt }): VNode {
  const { site, id, since, records, question, message, url, field, card, last, choices } = doubt;
  const about = (
    <span class="muted">
      <a href={href('sites', site)}>{site}</a> · {plural(records, 'record')} · <Time at={since} />
    </span>
  );
  return (
    <Card title={question} tools={about} padded>
      {!card && <p>{message}</p>}
      {card && (
        <blockquote class="quoted">
          <bdi>{card}</bdi>
          <span class="muted clip">{url}</span>
        </blockquote>
      )}
      {field && (
        <p>
          Last {field}: <bdi>{formatValue(last) || 'none'}</bdi>
        </p>
      )}
      <div class="row" role="group" aria-label={question}>
        {choices.map(({ answer, text }) => (
          <Action
            key={answer}
            run={() => post(['doubts', site, id], { answer })}
            done="Remembered. The next run, which starts now, publishes what waited."
          >
            {text}
          </Action>
        ))}
      </div>
      {card && (
        <details class="muted">
          <summary>Your answer holds for every record that looks like this one. Why is it asked?</summary>
          {message}
        </details>
      )}
    </Card>
  );
}

const COLUMNS: Column<ReviewSummary>[] = [
  {
    head: 'Site',
    cell: ({ site, ...review }) => (
      <a class="titled" href={href('reviews', site)}>
        <strong class="clip">{site}</strong>
        <span class="muted clip">{originOf(review)}</span>
      </a>
    ),
  },
  {
    head: 'Why it waits',
    class: 'wide optional',
    cell: ({ evidence }) => (
      <span class="two-lines">
        {evidence.find(({ supports }) => !supports)?.message ??
          'This site is set to ask before any new wrapper is used.'}
      </span>
    ),
  },
  { head: 'Proposed', class: 'moment', cell: ({ at }) => <Time at={at} /> },
];

export function Reviews(): VNode {
  const reviews = usePaged<Paged<ReviewSummary>>(['reviews']);
  // Each answer makes room for a further question, so the first page of them is enough.
  const doubts = useResource<Paged<Doubt>>(apiUrl(['doubts'])).data?.items ?? [];
  return (
    <>
      <Header title="Review" about="Changes in doubt and new wrappers. They are not published until you have looked." />
      {doubts.map((doubt) => (
        <DoubtCard key={`${doubt.site} ${doubt.id}`} doubt={doubt} />
      ))}
      {(doubts.length === 0 || Boolean(reviews.data?.items.length)) && (
        <Card>
          <Loaded from={reviews}>
            {({ items }) =>
              items.length > 0 ? (
                <Table
                  label="Proposals"
                  columns={COLUMNS}
                  rows={items}
                  keyOf={({ site }) => site}
                  paging={reviews.paging}
                />
              ) : (
                <Empty icon={CheckCheck} title="Nothing to review">
                  When Rewrap is unsure of a value, a repair or a new site, it holds the data back and asks here.
                </Empty>
              )
            }
          </Loaded>
        </Card>
      )}
    </>
  );
}
