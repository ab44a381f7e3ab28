import type { VNode } from 'preact';
import type { FactpinDefinition } from '../../engine/formats/factpin/schema.ts';
import { ask } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { useLoaded } from '../kit/hooks.ts';
import { addField, textOf } from './edits.ts';

interface Props {
  definition: FactpinDefinition;
  snapshot: string;
  onChange: (definition: FactpinDefinition) => void;
}

/** What the rows show and no column reads, so that nothing is dropped unseen. */
export function LeftOut({ definition, snapshot, onChange }: Props): VNode | null {
  const text = textOf(definition);
  const { value } = useLoaded(
    async () => ({ text, unread: await ask('findUnread', { text, snapshot }) }),
    [text, snapshot],
  );
  if (!value?.unread.length) return null;
  return (
    <details class="left-out small">
      <summary class="clipped">
        Not in a column: <span class="muted">{value.unread.map(({ field }) => field.id).join(', ')}</span>
      </summary>
      <ul aria-label="Not in a column">
        {value.unread.map(({ record, field, example }) => (
          <li key={field.id} class="line">
            <span class="grow clipped" title={example}>
              <strong>{field.id}</strong> <span class="muted">{example}</span>
            </span>
            {/* The list for the text before the last edit stays in view, but its ids may be taken by now. */}
            <Button
              small
              aria-label={`Add ${field.id}`}
              onClick={() => value.text === text && onChange(addField(definition, record, field))}
            >
              Add
            </Button>
          </li>
        ))}
      </ul>
    </details>
  );
}
