import { Refusal } from '../refusal.ts';
import type { DocumentKind, Snapshot } from './snapshot.ts';

/** `wanted` is the kind that a definition is for, if it is for only one. */
export function requireKind(wanted: DocumentKind | undefined, { kind }: Snapshot): void {
  if (wanted === undefined || wanted === kind) return;
  throw new Refusal(
    'wrong_document',
    `The definition is for ${wanted.toUpperCase()}, but this document is ${kind.toUpperCase()}. ` +
      'Check that it is the right file, and not a sign-in page.',
  );
}
