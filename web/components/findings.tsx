import { CircleCheck, CircleX } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Evidence } from '../../src/adapt/proposal.js';

/** What speaks against a wrapper comes first. */
export const EvidenceList = ({ evidence }: { evidence: Evidence[] }): VNode => (
  <ul class="evidence">
    {evidence
      .toSorted((a, b) => Number(a.supports) - Number(b.supports))
      .map(({ supports, message }) => (
        <li>
          {supports ? (
            <CircleCheck class="good" role="img" aria-label="For:" />
          ) : (
            <CircleX class="bad" role="img" aria-label="Against:" />
          )}
          <span>{message}</span>
        </li>
      ))}
  </ul>
);

export const Reasons = ({ reasons }: { reasons: { message: string }[] }): VNode => (
  <ul class="reasons">
    {reasons.map(({ message }) => (
      <li>{message}</li>
    ))}
  </ul>
);
