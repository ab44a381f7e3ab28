import type { VNode } from 'preact';
import type { FactpinDefinition } from '../../../engine/formats/factpin/schema.ts';
import { navigate } from '../../kit/navigation.ts';
import { counted, listed } from '../../kit/wording.ts';
import { withLevel } from '../edits.ts';
import { Offer } from '../prompts.tsx';
import { useInputFacts } from './facts.ts';

/** Leads to a screen of its own, so that the suggestion stays the list that the tab shows. */
export function ForEachOffer({
  definition,
  snapshot,
}: {
  definition: FactpinDefinition;
  snapshot: string;
}): VNode | null {
  const { offers } = useInputFacts(definition, snapshot);
  if (!offers.length) return null;
  const open = (): void =>
    navigate('forEach', { definition: offers.map(({ level }) => level).reduce(withLevel, definition) });
  return (
    <Offer tone="info" icon="filter" action="Get them all" onTake={open}>
      {listed(offers.map(({ count, subject }) => counted(count, subject)))} here
    </Offer>
  );
}
