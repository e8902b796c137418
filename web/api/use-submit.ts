import { useState } from 'preact/hooks';
import type { ApiError } from './client.js';

export interface Submit {
  busy: boolean;
  error?: ApiError;
  /** Does nothing while an earlier call is under way. */
  submit(work: () => Promise<unknown>): Promise<void>;
}

export function useSubmit(): Submit {
  const [state, setState] = useState<Omit<Submit, 'submit'>>({ busy: false });
  return {
    ...state,
    async submit(work) {
      if (state.busy) return;
      setState({ busy: true });
      const error = await work().then(
        () => undefined,
        (failure: ApiError) => failure,
      );
      setState({ busy: false, error });
    },
  };
}
