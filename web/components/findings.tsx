import { CircleCheck, CircleX } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Evidence } from '../../src/engine/trust/proposal.js';

const SHOWN_IN_FAVOUR = 3;

const Points = ({ evidence }: { evidence: Evidence[] }): VNode => (
  <ul class="evidence">
    {evidence.map(({ supports, message }) => (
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

/** All that speaks against a wrapper comes first, then what a person has said. The rest is mostly folded away. */
export function EvidenceList({ evidence }: { evidence: Evidence[] }): VNode {
  const isWeighty = ({ supports, code }: Evidence): boolean => !supports || code === 'corrected';
  const others = evidence.filter((each) => !isWeighty(each));
  const folded = others.slice(SHOWN_IN_FAVOUR);
  return (
    <div class="evidence">
      <Points evidence={[...evidence.filter(isWeighty), ...others.slice(0, SHOWN_IN_FAVOUR)]} />
      {folded.length > 0 && (
        <details>
          <summary>{folded.length} more in favour</summary>
          <Points evidence={folded} />
        </details>
      )}
    </div>
  );
}

export const Reasons = ({ reasons }: { reasons: { message: string }[] }): VNode => (
  <ul class="reasons">
    {reasons.map(({ message }) => (
      <li>{message}</li>
    ))}
  </ul>
);
