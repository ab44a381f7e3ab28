import fc from 'fast-check';
import { expect } from 'vitest';
import { findTables } from '../infer/tables/find.ts';
import { Refusal } from '../refusal.ts';
import { fileTree } from './office/testing.ts';

/** With a few bytes changed, or its end cut off, a file is read or refused, and nothing else is thrown. */
export const survivesDamageIn = (whole: Uint8Array, read: (bytes: Uint8Array) => Promise<unknown>) => {
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(0, 255, ...Buffer.from('9",;\n{[')));
  const changes = fc.array(fc.tuple(fc.noBias(fc.nat(whole.length - 1)), byte), { maxLength: 4 });
  return fc.assert(
    fc.asyncProperty(changes, fc.option(fc.nat(whole.length), { freq: 2 }), async (list, end) => {
      const bytes = Uint8Array.from(whole);
      for (const [at, value] of list) bytes[at] = value;
      await read(bytes.subarray(0, end ?? undefined)).catch((error) => expect(error).toBeInstanceOf(Refusal));
    }),
  );
};

export const survivesDamage = (whole: Uint8Array, pack = (bytes: Uint8Array) => bytes) =>
  survivesDamageIn(whole, (bytes) => fileTree(pack(bytes)).then(findTables));
