import { LogOut } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { apiUrl, needsToken, post, request } from '../api/client.js';
import { useResource } from '../api/use-resource.js';
import { useSubmit } from '../api/use-post.js';
import { Button } from '../components/button.js';
import { Labelled } from '../components/inputs.js';
import { Notice } from '../components/states.js';
import { toast } from '../components/toasts.js';

export function SignOut(): VNode | null {
  const url = apiUrl(['session']);
  const { data } = useResource<{ guarded: boolean }>(url, { live: false });
  const signOut = (): Promise<void> =>
    request('DELETE', url).then(
      () => needsToken.set(true),
      ({ message }: Error) => toast(`You are still signed in. ${message}`, 'bad'),
    );
  return data?.guarded ? <Button kind="quiet" icon={LogOut} label="Sign out" onClick={signOut} /> : null;
}

export function SignIn(): VNode {
  const [token, setToken] = useState('');
  const { busy, error, submit } = useSubmit();

  function signIn(event: Event): void {
    event.preventDefault();
    void submit(() => post(['session'], { token: token.trim() }).then(() => needsToken.set(false)));
  }

  return (
    <main class="sign-in">
      <form class="card card-body stack" onSubmit={signIn}>
        <img src="/icon.svg" alt="" width="40" height="40" />
        <div>
          <h1>Sign in to Rewrap</h1>
          <p class="muted">
            This daemon asks for the <code>token</code> in its configuration.
          </p>
        </div>
        <Labelled label="Token">
          <input
            type="password"
            autoComplete="current-password"
            required
            autoFocus
            value={token}
            onInput={(event) => setToken(event.currentTarget.value)}
          />
        </Labelled>
        {error && <Notice tone="bad">{error.message}</Notice>}
        <Button kind="primary" submit busy={busy}>
          Sign in
        </Button>
      </form>
    </main>
  );
}
