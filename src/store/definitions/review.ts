// A definition acts with the user's login, so they are shown where it goes and what it does before it first does.
import { canonicalJson } from '../../engine/hash.ts';
import { fail } from '../../model/result.ts';
import { definitions } from './definitions.ts';
import type { DefinitionSummary } from '../../model/registry.ts';
import { listRuns } from '../runs/runs.ts';
import { runsOf } from '../../model/run-history.ts';

/** `changed`: other versions have run, but none that went and acted as this one does. */
export async function reviewOf({
  ref,
  reach,
  crawls,
}: DefinitionSummary): Promise<'first' | 'changed' | 'none'> {
  if (!crawls && !reach.actions.length) return 'none';
  // A run made from saved pages visited no site, so it does not count.
  const runs = runsOf(await listRuns(), ref).filter(({ againOf }) => !againOf);
  const versions = new Set(runs.map(({ definition }) => definition.version));
  const known = await Promise.all([...versions].map((version) => definitions.get({ ...ref, version })));
  // After a deletion, the same id and version may stand for a definition that has never run.
  const ran = new Set(runs.map(({ definition }) => definition.hash));
  if (
    known.some((each) => each && ran.has(each.ref.hash) && canonicalJson(each.reach) === canonicalJson(reach))
  )
    return 'none';
  return runs.length ? 'changed' : 'first';
}

export function notReviewed({ name }: DefinitionSummary): never {
  fail(
    'not_reviewed',
    `"${name}" takes steps that it has not taken before.`,
    'Read what it does beside its page, then press Capture.',
  );
}
