import type { VNode } from 'preact';
import { placeRead, type Place } from '../../../engine/formats/factpin/places.ts';
import type { FactpinField } from '../../../engine/formats/factpin/schema.ts';
import { Button } from '../../kit/button.tsx';
import { SelectField } from '../form.tsx';

interface Props {
  field: FactpinField;
  onChange: (change: Partial<FactpinField>) => void;
}

function nameOf({ column, selector }: Place): string {
  const [first] = [selector ?? []].flat();
  if (column !== undefined) return typeof column === 'number' ? `Column ${column}` : column;
  return typeof first === 'object' ? first.xpath : (first ?? 'The row');
}

/** Which way round a signed amount is, for a column that has two sides. */
export function SignForm({ field, onChange }: Props): VNode | null {
  const { minus, negative } = field;
  if (minus) {
    const { column, selector, attribute } = minus;
    return (
      <p class="line small">
        <span class="grow">
          <strong>{nameOf(field)}</strong> is positive, and <strong>{nameOf(minus)}</strong> negative.
        </span>
        <Button small onClick={() => onChange({ column, selector, attribute, minus: placeRead(field) })}>
          Swap signs
        </Button>
      </p>
    );
  }
  return negative ? (
    <SelectField
      label="Negative amounts"
      value={negative}
      options={[
        ['debit', 'Debits (DR, S), as in a bank account'],
        ['credit', 'Credits (CR, H), as on a card statement'],
      ]}
      onChoose={(chosen: 'debit' | 'credit') => onChange({ negative: chosen })}
    />
  ) : null;
}
