import type { VNode } from 'preact';
import { capitalised } from '../format.js';
import { Spinner } from './button.js';

const TONES = {
  good: ['healthy', 'current', 'resolved', 'repaired', 'adapted', 'added'],
  warn: [
    'drifting',
    'empty',
    'overdue',
    'lagging',
    'configuration',
    'undelivered',
    'stopped',
    'held',
    'incomplete',
    'probation',
    'changed',
  ],
  bad: ['broken', 'failing', 'halted', 'storage', 'unavailable', 'unlearned', 'withdrawn', 'removed'],
  info: ['review', 'doubt', 'new', 'released', 'correction'],
};

const LABELS: Record<string, string> = {
  review: 'Needs review',
  doubt: 'In doubt',
  halted: 'Set aside',
  unlearned: 'Not learned',
  probation: 'On probation',
};

/** A condition, verdict, outcome, alert kind or version status. A word has the same colour wherever it stands. */
export function Badge({ word }: { word: string }): VNode {
  const tone = Object.entries(TONES).find(([, words]) => words.includes(word))?.[0] ?? '';
  return <span class={`badge ${tone}`}>{LABELS[word] ?? capitalised(word)}</span>;
}

export const Working = ({ on }: { on: string }): VNode => (
  <span class="working">
    <Spinner />
    {capitalised(on)}
  </span>
);
