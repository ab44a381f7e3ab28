// A definition may type a search term, an account's number or a password. Checking saved pages needs none of it.
import { withoutTokens, type TokenOptions } from '../../address-tokens.ts';
import { canonicalJson, sha256 } from '../../hash.ts';
import type { DefinitionRef } from '../../plan/batch.ts';
import type { Definition } from '../../run/definition.ts';
import type { Run } from '../../run/run.ts';
import { isObject } from '../../schema.ts';

/** Of one length, whatever was typed. */
const TYPED = '********';
/** An address as it is opened. A pattern or a template has other signs. */
const PLAIN_ADDRESS = /^https?:\/\/[^\s{}*\\()[\]]+$/;

function redactBody(json: unknown, masking: TokenOptions): unknown {
  if (typeof json === 'string') return PLAIN_ADDRESS.test(json) ? withoutTokens(json, masking) : json;
  if (Array.isArray(json)) return json.map((item) => redactBody(item, masking));
  if (!isObject(json)) return json;
  const types = json.type === 'type' && typeof json.text === 'string' && json.text !== '';
  return Object.fromEntries(
    Object.entries(json).map(([key, value]) => [
      key,
      types && key === 'text' ? TYPED : redactBody(value, masking),
    ]),
  );
}

/**
 * The definition without its typed text and tokens, and the run as if that had made it. The first hash goes too,
 * since a short text could be found by trying.
 */
export function withRedactedDefinition(
  { definition, run }: { definition: Definition; run: Run },
  masking: TokenOptions,
): { definition: Definition; run: Run } {
  const body = redactBody(definition.body, masking);
  const [before, hash] = [definition.ref.hash, sha256(canonicalJson(body))];
  if (hash === before) return { definition, run };
  // A definition that states no version has the start of its hash for one.
  const renamed = (text: string): string =>
    text.replace(before, hash).replace(before.slice(0, 12), hash.slice(0, 12));
  const refOf = (ref: DefinitionRef): DefinitionRef => ({
    ...ref,
    version: renamed(ref.version),
    hash: renamed(ref.hash),
  });
  const batches = run.batches.map((batch) => ({
    ...batch,
    definition: refOf(batch.definition),
    configHash: batch.configHash && renamed(batch.configHash),
  }));
  return {
    definition: { ...definition, body, ref: refOf(definition.ref) },
    run: { ...run, definition: refOf(run.definition), batches },
  };
}
