import {
  CloudOff,
  RefreshCw,
  SearchX,
  CircleAlert,
  CircleCheck,
  Info,
  TriangleAlert,
  type LucideIcon,
} from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import type { Resource } from '../api/use-resource.js';
import { href } from '../route.js';
import { Button } from './button.js';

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

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  action?: ComponentChildren;
  children?: ComponentChildren;
}

export function Empty({ icon: Icon, title, action, children }: EmptyProps): VNode {
  return (
    <div class="empty">
      <span class="empty-icon">
        <Icon aria-hidden />
      </span>
      <h2>{title}</h2>
      {children && <p>{children}</p>}
      {action}
    </div>
  );
}

export const NotFound = ({ children }: { children: string }): VNode => (
  <Empty icon={SearchX} title="Nothing here" action={<Button href={href()}>Go to the sites</Button>}>
    {children}
  </Empty>
);

export const Skeleton = (): VNode => (
  <div class="skeleton" role="status" aria-label="Loading">
    {Array.from({ length: 5 }, () => (
      <span />
    ))}
  </div>
);

/** Shows a resource once it is there, and until then that it is loading or why it failed. */
export function Loaded<Data>({
  from,
  children,
}: {
  from: Resource<Data>;
  children(data: Data): ComponentChildren;
}): VNode {
  const { data, error, reload } = from;
  if (error?.code.endsWith('not-found')) return <NotFound>{error.message}</NotFound>;
  if (data !== undefined) {
    return (
      <>
        {error && <Notice tone="warn">{error.message} What is shown may be out of date.</Notice>}
        {children(data)}
      </>
    );
  }
  if (!error) return <Skeleton />;
  const retry = (
    <Button icon={RefreshCw} onClick={reload}>
      Try again
    </Button>
  );
  return (
    <div role="alert">
      <Empty icon={CloudOff} title="This could not be loaded" action={retry}>
        {error.message}
      </Empty>
    </div>
  );
}
