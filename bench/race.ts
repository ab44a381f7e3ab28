/** Does the work once, and says how many milliseconds it took. */
export type Contender = () => Promise<number>;

const WARM_UP_ROUNDS = 3;
/** On a small page, a few rounds end before the code is compiled. */
const WARM_UP_MS = 1500;

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

export function timed(work: () => unknown): Contender {
  return async () => {
    const start = performance.now();
    await work();
    return performance.now() - start;
  };
}

/** Median times. The sides take turns, and turns at going first, so that a busy machine slows them alike. */
export async function race<Name extends string>(
  contenders: Record<Name, Contender>,
  rounds: number,
): Promise<Record<Name, number>> {
  const sides = Object.entries<Contender>(contenders).map(([name, run]) => ({
    name,
    run,
    times: [] as number[],
  }));
  const warmAt = performance.now() + WARM_UP_MS;
  for (let round = 0; round < WARM_UP_ROUNDS || performance.now() < warmAt; round++) {
    for (const { run } of sides) await run();
  }
  for (let round = 0; round < rounds; round++) {
    for (const { run, times } of round % 2 ? sides.toReversed() : sides) times.push(await run());
  }
  return Object.fromEntries(sides.map(({ name, times }) => [name, median(times)])) as Record<Name, number>;
}
