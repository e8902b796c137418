import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { announceChange } from '../api/live.js';
import { useSubmit } from '../api/use-post.js';
import { Button, type ButtonProps } from './button.js';
import { Dialog } from './dialog.js';
import { toast } from './toasts.js';

interface ActionProps extends ButtonProps {
  children: string;
  run(): Promise<unknown>;
  /** What to say when it has worked. */
  done: string;
  /** For what publishes or destroys. */
  ask?: { title: string; consequence: string };
}

/** A button that asks the daemon for something, and says how it went. */
export function Action({ run, done, ask, ...button }: ActionProps): VNode {
  const [asking, setAsking] = useState(false);
  const { busy, submit } = useSubmit();

  async function perform(): Promise<void> {
    await run();
    toast(done);
    announceChange();
  }
  const performAtOnce = (): Promise<void> =>
    submit(() => perform().catch(({ message }: Error) => toast(message, 'bad')));

  return (
    <>
      <Button {...button} busy={busy} onClick={ask ? () => setAsking(true) : performAtOnce} />
      {ask && asking && (
        <Dialog
          title={ask.title}
          confirm={button.children}
          kind={button.kind === 'danger' ? 'danger' : 'primary'}
          onConfirm={perform}
          onClose={() => setAsking(false)}
        >
          <p class="muted">{ask.consequence}</p>
        </Dialog>
      )}
    </>
  );
}
