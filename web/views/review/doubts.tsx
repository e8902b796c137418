import type { VNode } from 'preact';
import type { Doubt } from '../../../src/server/schemas/doubts.js';
import { post } from '../../api/client.js';
import { Action } from '../../components/action.js';
import { Card } from '../../components/layout.js';
import { Time } from '../../components/time.js';
import { formatValue, plural } from '../../format.js';
import { href } from '../../route.js';

/** One question, with a button for each answer. */
export function DoubtCard({ doubt }: { doubt: Doubt }): VNode {
  const { site, id, since, records, question, message, url, field, card, last, choices } = doubt;
  const about = (
    <span class="muted">
      <a href={href('sites', site)}>{site}</a> · {plural(records, 'record')} · <Time at={since} />
    </span>
  );
  return (
    <Card title={question} tools={about} padded>
      <p class="muted">{message}</p>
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
    </Card>
  );
}
