import type { Proposal } from '../src/engine/trust/proposal.js';
import type { Page } from '../src/engine/page/page.js';
import { extract } from '../src/engine/extract.js';
import { evidenceLines } from './daemon-text.js';
import { preview } from './preview.js';
import { emit, EXIT_FAILURE, print, tell } from './terminal.js';
import { isAmong, saveWrapper } from './wrapper-file.js';

export interface ProposalOptions {
  out: string;
  json?: boolean;
}

function proposalText({ wrapper, trusted, evidence }: Proposal, pages: Page[]): string {
  const outcome = trusted ? 'trusted' : wrapper ? 'unsure' : 'failed';
  const lines = [outcome, ...evidenceLines(evidence)];
  if (wrapper)
    lines.push(
      '',
      preview(
        wrapper.fields,
        pages.flatMap((page) => extract(wrapper, page)),
      ),
    );
  return lines.join('\n');
}

/** Shows a repair or an adaptation and saves its wrapper. An unsure one never replaces a wrapper that it came from. */
export async function concludeProposal(
  proposal: Proposal,
  pages: Page[],
  sources: string[],
  { out, json }: ProposalOptions,
): Promise<void> {
  const { wrapper, trusted, evidence } = proposal;
  const saves = wrapper && (trusted || !isAmong(out, sources));
  if (saves) saveWrapper(out, wrapper);
  if (json) await emit(`${JSON.stringify({ trusted, evidence })}\n`);
  else print(proposalText(proposal, pages));

  if (!wrapper) tell('No wrapper fits these pages, and nothing was written. Give more pages, or use "rewrap learn".');
  else if (!saves) tell(`The new wrapper is unsure, so ${out} is unchanged. Give another --out to keep it for review.`);
  else
    tell(trusted ? `Wrote ${out}.` : `Wrote ${out}, but it is unsure: compare its records with the page before use.`);
  if (!trusted) process.exitCode = EXIT_FAILURE;
}
