import { cpus } from 'node:os';
import { basename } from 'node:path';
import { Argument, InvalidArgumentError, program } from 'commander';
import type { Benchmark, Comparison } from './benchmark.ts';
import { choosePages } from './pages.ts';

const files = import.meta.glob<Benchmark>('./benchmarks/*.ts', { import: 'default' });
const benchmarks = new Map(Object.entries(files).map(([path, load]) => [basename(path, '.ts'), load]));

function parseRounds(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number, 1 or more.');
  return Number(text);
}

function printLine(subject: string, figures: string[], rest: string): void {
  console.log(
    `  ${subject.padEnd(42)}${figures.map((each) => each.padStart(14)).join('')}  ${rest}`.trimEnd(),
  );
}

/** Returns whether the target is met. */
function report({ subject, measured, against, unit = 'ms', target, note = '' }: Comparison): boolean {
  const ratio = measured / against;
  const met = target === undefined || ratio <= target;
  const goal = target === undefined ? '' : `≤ ${Number(target.toFixed(3))} ${met ? 'met' : 'MISSED'}`;
  printLine(
    subject,
    [`${measured.toFixed(1)} ${unit}`, `${against.toFixed(1)} ${unit}`, ratio.toFixed(3), goal],
    note,
  );
  return met;
}

const options = program
  .name('npm run bench --')
  .addArgument(
    new Argument('[names...]', 'the benchmarks to run (default: all)').choices([...benchmarks.keys()]),
  )
  .option('--pages <files...>', 'saved HTML pages, in place of the generated ones')
  .option('--lists <file>', 'JSON that gives saved pages with their items: [{"file", "itemSelector"}]')
  .option('--rounds <count>', 'timed rounds for each side', parseRounds, 11)
  .parse()
  .opts<{ pages?: string[]; lists?: string; rounds: number }>();

const setting = { pages: await choosePages(options), rounds: options.rounds };
console.log(
  `Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}; medians of ${setting.rounds} rounds`,
);
for (const name of program.args.length ? program.args : benchmarks.keys()) {
  const benchmark = await benchmarks.get(name)!();
  console.log(`\n${name}: ${benchmark.title}`);
  printLine('', [...benchmark.sides, 'ratio', 'target'], '');
  for await (const comparison of benchmark.run(setting)) if (!report(comparison)) process.exitCode = 1;
}
