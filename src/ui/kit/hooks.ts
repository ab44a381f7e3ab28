import { useLayoutEffect, useState } from 'preact/hooks';

/** A value that outlives any one component. */
export class Shared<T> {
  readonly #listeners = new Set<(state: { value: T }) => void>();

  constructor(public value: T) {}

  set(value: T): void {
    this.value = value;
    for (const listener of this.#listeners) listener({ value });
  }

  /** A hook: the value, and a new render whenever it is set. */
  use(): T {
    const [, listener] = useState({ value: this.value });
    useLayoutEffect(() => {
      this.#listeners.add(listener);
      return () => void this.#listeners.delete(listener);
    }, [listener]);
    return this.value;
  }
}

export interface Loaded<T> {
  /** The latest answer. It stays while a newer one is on its way, so that the screen does not flicker. */
  value?: T;
  error?: unknown;
}

/**
 * Loads now, when `inputs` change, and whenever `watch` calls back. An answer that a newer one has overtaken
 * is dropped.
 */
export function useLoaded<T>(
  load: () => Promise<T>,
  inputs: unknown[],
  watch?: (reload: () => void) => () => void,
): Loaded<T> {
  const [loaded, setLoaded] = useState<Loaded<T>>({});
  useLayoutEffect(() => {
    let [asked, answered] = [0, 0];
    const reload = (): void => {
      const turn = ++asked;
      const settle = (outcome: Loaded<T>): void => {
        if (turn < answered) return;
        answered = turn;
        setLoaded(outcome);
      };
      load().then(
        (value) => settle({ value }),
        (error: unknown) => settle({ error }),
      );
    };
    reload();
    const unwatch = watch?.(reload);
    return () => {
      answered = Infinity;
      unwatch?.();
    };
  }, inputs);
  return loaded;
}

export interface Task {
  busy: boolean;
  error?: unknown;
  /** Calls `work` at once, so that it still has the user's gesture. */
  start(this: void, work: () => Promise<unknown>): void;
  dismiss(this: void): void;
}

/** Work that the user starts, with its busy and failed states. */
export function useTask(): Task {
  const [state, setState] = useState<Pick<Task, 'busy' | 'error'>>({ busy: false });
  return {
    ...state,
    start(work) {
      setState({ busy: true });
      work().then(
        () => setState({ busy: false }),
        (error: unknown) => setState({ busy: false, error }),
      );
    },
    dismiss: () => setState(({ busy }) => ({ busy })),
  };
}
