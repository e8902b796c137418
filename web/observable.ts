import { useEffect, useState } from 'preact/hooks';

export interface Observable<Value> {
  set(value: Value): void;
  /** A hook: the component renders again when the value changes. */
  use(): Value;
}

/** State that belongs to the whole dashboard and not to one view. */
export function observable<Value>(value: Value): Observable<Value> {
  const listeners = new Set<(value: Value) => void>();
  return {
    set(next) {
      value = next;
      for (const listener of listeners) listener(next);
    },
    use() {
      const [seen, setSeen] = useState(value);
      useEffect(() => {
        listeners.add(setSeen);
        setSeen(value);
        return () => void listeners.delete(setSeen);
      }, []);
      return seen;
    },
  };
}

/** A choice that this browser remembers. */
export function preference<Value extends string>(name: string, fallback: Value): Observable<Value> {
  const key = `rewrap.${name}`;
  const { set, use } = observable((localStorage.getItem(key) as Value | null) ?? fallback);
  return {
    use,
    set(value) {
      localStorage.setItem(key, value);
      set(value);
    },
  };
}
