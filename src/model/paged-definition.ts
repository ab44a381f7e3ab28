import type { FactpinDefinition } from '../engine/formats/factpin/schema.ts';
import type { Verdict } from '../engine/run/verdict.ts';
import type { Result } from './result.ts';

type Offers = Pick<FactpinDefinition, 'paging' | 'expectedCount'>;

/** The definition with the paging and the count that it lacks, where the verdict on one page says that the list goes on. */
export async function pagedDefinition(
  definition: FactpinDefinition,
  { issues }: Pick<Verdict, 'issues'>,
  findOffers: (text: string) => Promise<Result<Offers>>,
): Promise<FactpinDefinition> {
  const has = (code: string): boolean => issues.some((issue) => issue.code === code);
  // The year in view may fit on one page, and another not.
  const mayGoOn =
    has('unread_pages') || (!!definition.forEach && !!definition.records && !has('unread_rows'));
  if (definition.paging || !(mayGoOn || has('unread_rows') || has('capped_list'))) return definition;
  // The saved page may have been removed to free the disk. Paging without a selector finds its own way.
  const offers = await findOffers(JSON.stringify(definition));
  const { paging = { type: mayGoOn ? 'next' : 'scroll' }, expectedCount = definition.expectedCount } =
    offers.ok ? offers.value : {};
  return { ...definition, paging, ...(expectedCount && { expectedCount }) };
}
