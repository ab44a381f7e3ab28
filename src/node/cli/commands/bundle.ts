// `--bundle`, for the commands that make a run.
import { Option } from 'commander';
import type { BundleDifference } from '../../../engine/bundle/format.ts';
import type { BundleInput } from '../../../engine/bundle/make.ts';
import { withinDeadline } from '../../io/deadline.ts';
import { EXIT, say, writeOutput } from '../output.ts';

export interface BundleOptions {
  bundle?: string;
  keepHidden?: boolean;
}

const MAX_FAULTS_SHOWN = 10;

export const bundleOption = (): Option =>
  new Option('--bundle <file>', 'also write an evidence bundle, a zip that includes the visible pages');
export const keepHiddenOption = (): Option =>
  new Option('--keep-hidden', 'leave scripts, hidden text and any tokens in the bundle');

export function faultLines(title: string, faults: BundleDifference[], count: number): string {
  const lines = faults.slice(0, MAX_FAULTS_SHOWN).map(({ file, message }) => `${file}: ${message}`);
  return [title, ...lines, ...(count > lines.length ? [`and ${count - lines.length} more.`] : [])].join(
    '\n  ',
  );
}

export async function writeBundle(
  input: BundleInput,
  { bundle: path, keepHidden }: BundleOptions,
): Promise<void> {
  if (path === undefined) return;
  const { makeBundle } = await import('../../../engine/bundle/make.ts');
  const { blob, differences, differenceCount, warnings } = await makeBundle({
    ...input,
    keepHidden,
    guard: withinDeadline,
  });
  await writeOutput(blob, path);
  say(
    `${path} includes ${keepHidden ? 'the whole pages, with any tokens in them' : 'all that the pages show'}.`,
  );
  for (const warning of warnings) say(`Warning: ${warning}`);
  if (!differenceCount) return;
  say(
    faultLines(
      'The bundled pages do not give the same results, so it will not verify:',
      differences,
      differenceCount,
    ),
  );
  if (!keepHidden) say('If the definition relies on what was blanked, add --keep-hidden.');
  process.exitCode = EXIT.incomplete;
}
