// The calls that make and check evidence bundles.
import type { Bundle } from '../engine/bundle/make.ts';
import type { Verification } from '../engine/bundle/verify.ts';
import type { DefinitionSummary } from '../model/registry.ts';

interface BundleRequest {
  runId: string;
  keepHidden: boolean;
}

export interface BuiltBundle extends Bundle {
  fileName: string;
}

export interface BundleCalls {
  buildBundle(request: BundleRequest): BuiltBundle;
  verifyBundle(request: { file: Blob }): Verification;
}

export interface BundleEngineCalls extends Pick<BundleCalls, 'verifyBundle'> {
  buildBundle(request: BundleRequest & { definition: DefinitionSummary }): BuiltBundle;
}

export const BUNDLE_DEADLINES_MS: Record<keyof BundleCalls, number> = {
  buildBundle: 600_000,
  verifyBundle: 600_000,
};
