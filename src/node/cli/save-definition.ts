// Writes the definition that a run has ended with: one that was suggested, or settled over all its pages.
import { Option } from 'commander';
import { withoutTokens } from '../../engine/address-tokens.ts';
import { jsonBlob } from '../../engine/export/export.ts';
import type { FactpinDefinition } from '../../engine/formats/factpin/schema.ts';
import { Refusal } from '../../engine/refusal.ts';
import type { Definition } from '../../engine/run/definition.ts';
import type { Run } from '../../engine/run/run.ts';
import { isProvisional } from '../io/settle.ts';
import { checkWritable } from '../io/write-whole.ts';
import { say, writeOutput } from './output.ts';

export interface SaveOptions {
  saveDefinition?: string;
}

export const saveDefinitionOption = (): Option =>
  new Option(
    '--save-definition <file>',
    'write a suggested or provisional definition, as all its pages call for it',
  );

/** `given` is undefined where one is to be suggested. */
export async function checkSaving(
  given: Definition | undefined,
  { saveDefinition }: SaveOptions,
): Promise<void> {
  if (saveDefinition === undefined) return;
  if (given && !isProvisional(given))
    throw new Refusal(
      'bad_option',
      'The definition is settled already. Add "provisional": true to settle it again.',
      '--save-definition',
    );
  await checkWritable(saveDefinition);
}

export async function saveUsedDefinition(
  given: Definition | undefined,
  { definition, run }: { definition: Definition; run: Pick<Run, 'traversal'> },
  { saveDefinition: path, start }: SaveOptions & { start?: string },
): Promise<void> {
  if (given && given.ref.hash !== definition.ref.hash)
    say(
      `The columns were settled over all pages.${path ? '' : ' Add --save-definition FILE to keep that definition.'}`,
    );
  if (path === undefined) return;
  const body = { ...(definition.body as FactpinDefinition), ...(start && { url: withoutTokens(start) }) };
  if (run.traversal.complete) delete body.provisional;
  else if (body.provisional) say(`${path} is still provisional, because not every page was read.`);
  await writeOutput(jsonBlob(body), path);
}
