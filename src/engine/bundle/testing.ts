import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { compileDefinition } from '../formats/compile.ts';
import { ORIGIN } from '../formats/testing.ts';
import { sha256 } from '../hash.ts';
import { extract } from '../plan/extract.ts';
import { runOfBatch } from '../run/run.ts';
import { htmlTree } from '../tree/testing.ts';
import type { Tree } from '../tree/tree.ts';
import { makeBundle, type BundleInput } from './make.ts';
import { verifyBundle } from './verify.ts';

export type Files = Record<string, string>;

export const unzipped = (bytes: Uint8Array): Files =>
  Object.fromEntries(Object.entries(unzipSync(bytes)).map(([path, content]) => [path, strFromU8(content)]));

export const zipped = (files: Files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)])));

/** As somebody who knows the format would cover a change. */
export function rehashed(files: Files): Files {
  const { 'manifest.json': manifest, ...rest } = files;
  const listed = Object.entries(rest).map(([path, text]) => ({ path, sha256: sha256(text) }));
  return { ...rest, 'manifest.json': JSON.stringify({ ...JSON.parse(manifest!), files: listed }) };
}

export const snapshotPath = (files: Files) =>
  Object.keys(files).find((path) => path.startsWith('snapshots/'))!;

export async function opened(input: BundleInput) {
  const bundle = await makeBundle(input);
  const bytes = new Uint8Array(await bundle.blob.arrayBuffer());
  const files = unzipped(bytes);
  return {
    ...bundle,
    bytes,
    files,
    text: Object.values(files).join('\n'),
    verified: await verifyBundle(bytes),
  };
}

export function bundleOf(body: unknown, page: string | Tree, more: Partial<BundleInput> = {}) {
  const tree = typeof page === 'string' ? htmlTree(page) : page;
  const definition = compileDefinition(body);
  const run = runOfBatch(extract(definition, tree, ORIGIN));
  return opened({ run, definition, snapshotOf: () => tree.snapshot, ...more });
}

export const faultsOf = async (files: Files) =>
  (await verifyBundle(zipped(files))).faults.map(({ file, message }) => `${file}: ${message}`);
