// Where a run starts and which hosts it may reach, from the user's word and the definition's.
import { isPrivateHost } from '../../engine/addresses.ts';
import { hostOf } from '../../engine/job/requests/host-policy.ts';
import type { Definition } from '../../engine/run/definition.ts';
import { Refusal } from '../../engine/refusal.ts';
import { checkListed, type GivenInputs } from '../../engine/run/for-each.ts';
import { runPlanOf } from '../../engine/run/run-plan.ts';

/** `how` ends the sentence "Say where to start …". */
export function startOf(
  definition: Definition,
  given: string | undefined,
  how: string,
  inputs?: GivenInputs,
): string {
  const { source } = definition;
  const plan = runPlanOf(definition, 'list', inputs);
  checkListed(plan.levels);
  const url = given ?? plan.url ?? (source?.type === 'web' ? source.url : undefined);
  if (url !== undefined) return url;
  throw new Refusal('bad_option', `The definition has no "url". Say where to start ${how}.`);
}

/** A definition's list of hosts narrows what the user allows. Addresses that the user gives allow their own hosts. */
export function grantedHosts(
  definition: Definition,
  named: readonly string[] = [],
  inputs?: GivenInputs,
): string[] {
  const { allowedHosts } = runPlanOf(definition);
  const granted = named.filter((host) => !allowedHosts.length || allowedHosts.includes(hostOf(host)));
  // As for a typed start, a private machine is reached only on the first address's port, or if it is named.
  const given = (inputs?.addresses ?? []).map(hostOf).filter((host) => !isPrivateHost(host));
  return [...new Set([...granted, ...given])];
}
