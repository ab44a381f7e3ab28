// Scores the built command on a folder of scans with their true tables, and times it against OCRmyPDF.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { program } from 'commander';
import { z } from 'zod';
import { f1Of, foundTables, scoreNumbers, scoreStructure, tableOf, trueTables } from './scoring.ts';

const options = program
  .name('npm run score-scans --')
  .argument('<folder>', 'each NAME.pdf with NAME.json, and NAME.alt.json if there are two right readings')
  .option('--every <n>', 'take only every nth scan', Number, 1)
  .option('--except <n>', 'leave out every nth scan', Number, Infinity)
  .option('--race', 'also time `ocrmypdf --deskew --jobs 2` on each scan')
  .option(
    '--output <file>',
    'keep what the command prints here; if the file exists, score it and run nothing',
  )
  .option('--verbose', 'list each score and each misread number')
  .parse()
  .opts<{ every: number; except: number; race?: true; output?: string; verbose?: true }>();
const folder = program.args[0]!;
const paths = readdirSync(folder)
  .filter((name) => name.endsWith('.pdf'))
  .sort()
  .filter((_, index) => (index + 1) % options.every === 0 && (index + 1) % options.except !== 0)
  .map((name) => join(folder, name));

/** Node does not tell the processor time of its children, and the shell does. */
function timed(command: string[]): { stdout: string; wall: number; processor: number } {
  const { stdout, stderr } = spawnSync('bash', ['-c', 'time "$@"', '-', ...command], {
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
    env: { ...process.env, LC_NUMERIC: 'C', TIMEFORMAT: '%R %U %S' },
  });
  const [wall, user, system] = stderr.trim().split('\n').at(-1)!.split(' ').map(Number);
  return { stdout, wall: wall!, processor: user! + system! };
}

function printTimes(name: string, runs: { wall: number; processor: number }[]): void {
  const sum = (key: 'wall' | 'processor'): string =>
    runs.reduce((total, run) => total + run[key], 0).toFixed(0);
  console.log(`${name}: ${sum('wall')} s, and ${sum('processor')} s of processor time`);
}

function readScans(): string {
  if (options.output && existsSync(options.output)) return readFileSync(options.output, 'utf8');
  const run = timed([
    process.execPath,
    join(import.meta.dirname, '../../dist/node/cli.js'),
    'tables',
    ...paths,
  ]);
  printTimes('Factpin', [run]);
  if (options.output) writeFileSync(options.output, run.stdout);
  return run.stdout;
}

function raceOcrmypdf(): void {
  const scratch = mkdtempSync(join(tmpdir(), 'factpin-scans-'));
  const runs = paths.map((path) => {
    const result = join(scratch, basename(path));
    const run = timed(['ocrmypdf', '--quiet', '--deskew', '--jobs', '2', path, result]);
    if (!existsSync(result)) program.error(`OCRmyPDF made nothing of ${path}. Check that it is installed.`);
    return run;
  });
  rmSync(scratch, { recursive: true });
  printTimes('OCRmyPDF', runs);
}

const { results } = z
  .object({ results: z.array(z.object({ source: z.string(), tables: foundTables })) })
  .parse(JSON.parse(readScans()));
if (options.race) raceOcrmypdf();

const scores = paths.map((path) => {
  const name = basename(path);
  const found = (results.find(({ source }) => basename(source) === name)?.tables ?? []).map(tableOf);
  const [best] = ['.json', '.alt.json']
    .map((ending) => path.replace(/\.pdf$/, ending))
    .filter((file) => existsSync(file))
    .map((file) => trueTables.parse(JSON.parse(readFileSync(file, 'utf8'))))
    .map((tables) => tables.map(({ cells }) => cells.filter(({ text }) => text.trim())))
    .map((truth) => ({ truth, ...scoreStructure(found, truth) }))
    .sort((a, b) => f1Of(b) - f1Of(a));
  if (!best) return program.error(`${name} has no file of true tables beside it.`);
  const numbers = scoreNumbers(found, best.truth);
  if (options.verbose) {
    console.log(`${name}: precision ${best.precision.toFixed(2)}, recall ${best.recall.toFixed(2)}`);
    for (const { outcome, truth, found: text, isUnsure } of numbers)
      if (outcome === 'misread') console.log(`  ${truth} read as ${text}${isUnsure ? '' : ', NOT MARKED'}`);
  }
  return { ...best, numbers };
});

const mean = (key: 'precision' | 'recall'): number =>
  scores.reduce((sum, each) => sum + each[key], 0) / scores.length;
const [precision, recall] = [mean('precision'), mean('recall')];
console.log(
  `${paths.length} scans: F1 ${f1Of({ precision, recall }).toFixed(3)} (precision ${precision.toFixed(3)}, recall ${recall.toFixed(3)})`,
);
for (const wanted of ['right', 'misread', 'misplaced']) {
  const numbers = scores.flatMap((each) => each.numbers).filter(({ outcome }) => outcome === wanted);
  console.log(
    `Numbers ${wanted}: ${numbers.length}, of which ${numbers.filter(({ isUnsure }) => isUnsure).length} are unsure`,
  );
}
