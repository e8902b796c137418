import { CircleAlert, CircleCheck } from 'lucide-preact';
import type { VNode } from 'preact';
import { observable } from '../observable.js';

const SHOWN_MS = { good: 4000, bad: 10_000 };

const shown = observable<{ message: string; tone: 'good' | 'bad' } | undefined>(undefined);
let hiding: number | undefined;

export function toast(message: string, tone: 'good' | 'bad' = 'good'): void {
  shown.set({ message, tone });
  clearTimeout(hiding);
  hiding = window.setTimeout(() => shown.set(undefined), SHOWN_MS[tone]);
}

export function Toasts(): VNode {
  const current = shown.use();
  return (
    <div class="toasts" role="status">
      {current && (
        <div class={`toast ${current.tone}`}>
          {current.tone === 'good' ? <CircleCheck aria-hidden /> : <CircleAlert aria-hidden />}
          {current.message}
        </div>
      )}
    </div>
  );
}
