export type Call = (callArguments: unknown[]) => unknown;
export type Around = (call: Call, given: unknown[], self: unknown) => unknown;

/** Puts `around` in front of a built-in function until the signal aborts. */
export function wrap(signal: AbortSignal, owner: object, name: string, around: Around): void {
  const original = Reflect.get(owner, name) as () => unknown;
  const wrapper = new Proxy(original, {
    apply(target, self, given: unknown[]) {
      const call: Call = (callArguments) => Reflect.apply(target, self, callArguments);
      return signal.aborted ? call(given) : around(call, given, self);
    },
  });
  Reflect.set(owner, name, wrapper);
  // Wrappers come off in the reverse order, and one that the page has wrapped in turn stays and does nothing.
  const unwrap = (): unknown => Reflect.get(owner, name) === wrapper && Reflect.set(owner, name, original);
  (removals.get(signal) ?? register(signal)).unshift(unwrap);
}

const removals = new WeakMap<AbortSignal, (() => unknown)[]>();

function register(signal: AbortSignal): (() => unknown)[] {
  const list: (() => unknown)[] = [];
  signal.addEventListener('abort', () => list.forEach((remove) => remove()));
  removals.set(signal, list);
  return list;
}
