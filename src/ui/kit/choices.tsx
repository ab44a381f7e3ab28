import type { VNode } from 'preact';

interface Props {
  label: string;
  options: string[];
  chosen: number;
  onChoose: (index: number) => void;
}

/** One of a few, all in view. */
export function Choices({ label, options, chosen, onChoose }: Props): VNode {
  return (
    <div class="choices" role="group" aria-label={label}>
      {options.map((option, index) => (
        <button type="button" class="clipped" aria-pressed={index === chosen} onClick={() => onChoose(index)}>
          {option}
        </button>
      ))}
    </div>
  );
}
