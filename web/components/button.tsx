import { LoaderCircle, type LucideIcon } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';

export interface ButtonProps {
  kind?: 'primary' | 'danger' | 'quiet';
  icon?: LucideIcon;
  /** The name of a button that shows only its icon. */
  label?: string;
  /** Makes it a link. */
  href?: string;
  /** A refusal is then a failed download, and not a page of JSON. */
  download?: boolean;
  submit?: boolean;
  busy?: boolean;
  disabled?: boolean;
  pressed?: boolean;
  onClick?(): void;
  children?: ComponentChildren;
}

export const Spinner = (): VNode => <LoaderCircle class="spin" aria-hidden />;

export function Button({
  kind,
  icon: Icon,
  label,
  href,
  download,
  submit,
  busy,
  pressed,
  children,
  ...rest
}: ButtonProps): VNode {
  const common = { class: `button ${kind ?? ''} ${children ? '' : 'icon-only'}`, 'aria-label': label, title: label };
  const content = [busy ? <Spinner /> : Icon && <Icon aria-hidden />, children];
  return href ? (
    <a {...common} href={href} download={download ? '' : undefined}>
      {content}
    </a>
  ) : (
    <button {...common} {...rest} type={submit ? 'submit' : 'button'} aria-busy={busy} aria-pressed={pressed}>
      {content}
    </button>
  );
}
