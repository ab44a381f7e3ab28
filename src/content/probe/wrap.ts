export type Call = (callArguments: unknown[]) => unknown;
export type Around = (call: Call, given: unknown[], self: unknown) => unknown;

/** Puts `around` in front of a built-in function until the signal aborts. */
export function wrap(signal: AbortSignal, owner: object, name: string, around: Around): void {
  intercept(signal, owner, name, {
    apply(target, self, given: unknown[]) {
      const call: Call = (callArguments) => Reflect.apply(target, self, callArguments);
      return signal.aborted ? call(given) : around(call, given, self);
    },
  });
}

/** Tells of each use of a built-in function or constructor until the signal aborts. */
export function onUse(signal: AbortSignal, owner: object, name: string, tell: () => void): void {
  intercept(signal, owner, name, {
    apply: (...given) => (tell(), Reflect.apply(...given)),
    construct: (...given) => (tell(), Reflect.construct(...given) as object),
  });
}

function intercept(
  signal: AbortSignal,
  owner: object,
  name: string,
  traps: ProxyHandler<() => unknown>,
): void {
  const original = Reflect.get(owner, name) as () => unknown;
  const wrapper = new Proxy(original, traps);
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
