import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { useSubmit } from '../api/use-post.js';
import { Button, type ButtonProps } from './button.js';
import { Notice } from './states.js';

interface DialogProps {
  title: string;
  confirm: string;
  kind?: ButtonProps['kind'];
  wide?: boolean;
  /** It cannot be confirmed. */
  disabled?: boolean;
  /** The dialog closes when this succeeds, and shows the error when it fails. */
  onConfirm(): Promise<unknown>;
  onClose(): void;
  children: ComponentChildren;
}

export function Dialog({
  title,
  confirm,
  kind = 'primary',
  wide,
  disabled,
  onConfirm,
  onClose,
  children,
}: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const { busy, error, submit } = useSubmit();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = (): void => dialog.current?.close();

  return (
    <dialog ref={dialog} class={wide ? 'wide' : undefined} onClose={onClose} aria-labelledby={titleId}>
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          void submit(() => onConfirm().then(close));
        }}
      >
        <h2 id={titleId}>{title}</h2>
        {children}
        {error && <Notice tone="bad">{error.message}</Notice>}
        <div class="row end">
          <Button onClick={close}>Cancel</Button>
          <Button kind={kind} submit busy={busy} disabled={disabled}>
            {confirm}
          </Button>
        </div>
      </form>
    </dialog>
  );
}
