import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';

const ICONS = { bad: CircleAlert, warn: TriangleAlert, info: Info, good: CircleCheck };

interface NoticeProps {
  tone: keyof typeof ICONS;
  title?: string;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export function Notice({ tone, title, actions, children }: NoticeProps): VNode {
  const Icon = ICONS[tone];
  return (
    <div class={`notice ${tone}`} role={tone === 'bad' ? 'alert' : undefined}>
      <Icon aria-hidden />
      <div class="notice-text">
        {title && <strong>{title}</strong>}
        {children}
      </div>
      {actions && <div class="row">{actions}</div>}
    </div>
  );
}
