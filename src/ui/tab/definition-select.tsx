import type { VNode } from 'preact';
import { identityKey, type DefinitionRecord } from '../../model/registry.ts';

interface Props {
  offered: DefinitionRecord[];
  /** An `identityKey`. */
  chosen: string;
  onChoose: (id: string) => void;
}

export function DefinitionSelect({ offered, chosen, onChoose }: Props): VNode {
  return (
    <select
      class="grow"
      aria-label="Definition"
      value={chosen}
      onChange={({ currentTarget }) => onChoose(currentTarget.value)}
    >
      {offered.map(({ ref, name }) => (
        <option value={identityKey(ref)}>{name}</option>
      ))}
    </select>
  );
}
