// A benchmark is one file in `benchmarks/` whose default export is a `Benchmark`. Its name is the file's.
import type { BenchPage } from './pages.ts';

export interface Setting {
  pages: BenchPage[];
  /** How many timed rounds each side gets. */
  rounds: number;
}

export interface Comparison {
  subject: string;
  measured: number;
  against: number;
  unit?: 'ms' | 'MB' | 'kB';
  /** The most that `measured / against` may be. Left out, the line is only for information. */
  target?: number;
  note?: string;
}

export interface Benchmark {
  title: string;
  /** What the two figures of each comparison are. */
  sides: [measured: string, against: string];
  run(setting: Setting): AsyncIterable<Comparison>;
}
