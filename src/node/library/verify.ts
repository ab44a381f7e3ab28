import { verifyBundle, type Verification } from '../../engine/bundle/verify.ts';
import type { Extensions } from '../../engine/formats/format.ts';
import { withinDeadline } from '../io/deadline.ts';
import { checkExtensions } from '../io/compile.ts';

/** Checks an evidence bundle. Give it the operations and rule types that its definition needs. */
export async function verify(
  bundle: Uint8Array,
  extensions: Partial<Extensions> = {},
): Promise<Verification> {
  checkExtensions(extensions);
  return verifyBundle(bundle, { ...extensions, guard: withinDeadline });
}
