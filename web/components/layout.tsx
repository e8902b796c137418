import { ChevronRight } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect } from 'preact/hooks';

interface HeaderProps {
  title: string;
  /** The views above this one. */
  trail?: [label: string, href: string][];
  badges?: ComponentChildren;
  about?: ComponentChildren;
  children?: ComponentChildren;
}

export function Header({ title, trail = [], badges, about, children }: HeaderProps): VNode {
  useEffect(() => {
    document.title = `${title} · Rewrap`;
  }, [title]);
  return (
    <header class="header">
      <div class="header-text">
        <div class="row">
          {trail.map(([label, href]) => (
            <a class="trail" href={href}>
              {label}
              <ChevronRight aria-hidden />
            </a>
          ))}
          <h1 class="clip">{title}</h1>
          {badges}
        </div>
        {about && <p class="muted about">{about}</p>}
      </div>
      {children && <div class="row">{children}</div>}
    </header>
  );
}

interface CardProps {
  title?: ComponentChildren;
  tools?: ComponentChildren;
  padded?: boolean;
  children: ComponentChildren;
}

export const Card = ({ title, tools, padded, children }: CardProps): VNode => (
  <section class="card">
    {(title || tools) && (
      <div class="card-head">
        {title && <h2>{title}</h2>}
        {tools}
      </div>
    )}
    {padded ? <div class="card-body stack">{children}</div> : children}
  </section>
);

export const Stats = ({ items }: { items: [label: string, value: ComponentChildren, tone?: string][] }): VNode => (
  <dl class="stats">
    {items.map(([label, value, tone]) => (
      <div class="card">
        <dt>{label}</dt>
        <dd class={tone}>{value}</dd>
      </div>
    ))}
  </dl>
);
