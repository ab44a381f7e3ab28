// Where a run starts and which hosts it may reach, from the user's word and the definition's.
import { hostOf } from '../../engine/job/requests/host-policy.ts';
import type { Definition } from '../../engine/run/definition.ts';
import { Refusal } from '../../engine/refusal.ts';
import { runPlanOf } from '../../engine/run/run-plan.ts';

/** `how` ends the sentence "Say where to start …". */
export function startOf(definition: Definition, given: string | undefined, how: string): string {
  const { source } = definition;
  const url = given ?? runPlanOf(definition).url ?? (source?.type === 'web' ? source.url : undefined);
  if (url !== undefined) return url;
  throw new Refusal('bad_option', `The definition has no "url". Say where to start ${how}.`);
}

/** A definition's list of hosts narrows what the user allows. */
export function grantedHosts(definition: Definition, named: readonly string[] = []): string[] {
  const { allowedHosts } = runPlanOf(definition);
  return named.filter((host) => !allowedHosts.length || allowedHosts.includes(hostOf(host)));
}
