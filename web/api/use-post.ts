import { useState, useEffect, useRef } from 'preact/hooks';
import { post, type ApiError } from './client.js';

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

export interface Previewed<Answer> {
  /** The last answer, which stays while the next is awaited and when that fails. */
  data?: Answer;
  error?: ApiError;
  /** `data` and `error` do not yet answer the present question. */
  busy: boolean;
}

/** Asks a question that changes nothing, again whenever it changes. Quick clicks cost one further request, not one each. */
export function usePreview<Answer>(question?: { path: string[]; body: object }): Previewed<Answer> {
  const asked = JSON.stringify(question);
  const [state, setState] = useState<{ asked?: string; data?: Answer; error?: ApiError }>({});
  const underWay = useRef<Promise<unknown>>(Promise.resolve());

  useEffect(() => {
    if (!question) return setState({});
    let current = true;
    // An answer that takes long comes in several requests.
    const ask = (): Promise<unknown> =>
      post<Answer & { pending?: true }>(question.path, question.body).then(
        (data) => current && (data.pending ? ask() : setState({ asked, data })),
        (error: ApiError) => current && setState(({ data }) => ({ asked, data, error })),
      );
    underWay.current = underWay.current.then(() => current && ask());
    return () => void (current = false);
  }, [asked]);

  const busy = state.asked !== asked;
  return question ? { data: state.data, error: busy ? undefined : state.error, busy } : { busy: false };
}
