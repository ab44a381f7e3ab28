import { stat } from 'node:fs/promises';

const LARGE_BYTES = 1_000_000;

/**
 * Where memory is plentiful, V8 lets the heap grow to four times what is in use before it collects again. The setting
 * is the whole process's, so the library leaves it alone. It also slows Node's own modules, so small work does without.
 */
export async function collectSooner(growthPercent = 20): Promise<void> {
  (await import('node:v8')).setFlagsFromString(`--heap-growing-percent=${growthPercent}`);
}

export async function collectSoonerIfLarge(paths: readonly string[], growthPercent?: number): Promise<void> {
  // A path that cannot be read is refused when it is opened.
  const sizes = await Promise.all(
    paths.map((path) =>
      stat(path).then(
        ({ size }) => size,
        () => 0,
      ),
    ),
  );
  if (sizes.some((size) => size > LARGE_BYTES)) await collectSooner(growthPercent);
}
