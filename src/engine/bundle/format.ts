// What a bundle holds; see docs/reference/results.md.
import { z } from 'zod';
import { type JoinMode, JOIN_MODES } from '../run/join/join.ts';
import type { Run } from '../run/run.ts';

export const BUNDLE_VERSION = 2;

export const FILES = {
  manifest: 'manifest.json',
  definition: 'definition.json',
  run: 'run.json',
  report: 'report.html',
  batch: (position: number): string => `batches/${String(position + 1).padStart(5, '0')}.json`,
  /** The name is the file's own hash, and the `sourceVersion` of each batch that was read from it. */
  snapshot: (hash: string): string => `snapshots/${hash}.json`,
} as const;

const hash = z.string().regex(/^[\da-f]{64}$/);

export const manifestSchema = z.object({
  bundleVersion: z.literal([1, BUNDLE_VERSION]),
  /** The definition's name. */
  name: z.string(),
  blanked: z.boolean(),
  /** A digest of the signs of more rows that its maker found in the bundled pages. Version 1 has none. */
  signsDigest: z.string().optional(),
  /** How the batches were joined, where that was not the work of a crawl. */
  join: z.enum(JOIN_MODES).optional(),
  /** For each batch, the `sourceVersion` that it has in the run itself. */
  captured: z.array(z.string()),
  files: z.array(z.object({ path: z.string(), sha256: hash })),
});

export type Manifest = z.infer<typeof manifestSchema>;

export type RunHead = Omit<Run, 'batches' | 'drift'>;

/** What is known of a bundle before its first page is read. */
export interface BundleHeader {
  /** Left out for a bundle that is being made. */
  bundleVersion?: number;
  name: string;
  blanked: boolean;
  join?: JoinMode;
  batchCount: number;
  run: RunHead;
}

export interface BundleDifference {
  check: 'files' | 'hashes' | 'quotes' | 'values' | 'report';
  file: string;
  message: string;
}

/** One altered page can make every row differ, so only the first are kept. */
export class BundleDifferences {
  static readonly MAX = 100;
  readonly first: BundleDifference[] = [];
  count = 0;

  add(check: BundleDifference['check'], file: string, message: string): void {
    if (++this.count <= BundleDifferences.MAX) this.first.push({ check, file, message });
  }
}
