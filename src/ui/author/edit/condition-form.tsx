import type { VNode } from 'preact';
import type { ConditionSpec } from '../../../engine/formats/conditions.ts';
import type { FactpinField } from '../../../engine/formats/factpin/schema.ts';
import { isNumeric } from '../../../engine/values/value.ts';
import { Button } from '../../kit/button.tsx';
import { SelectField, TextField } from '../form.tsx';

const TESTS = {
  exists: 'has a value',
  missing: 'is empty',
  is: 'is',
  isNot: 'is not',
  gt: 'is more than',
  lt: 'is less than',
};

/** A condition of one test on one column. Anything richer is written in the JSON view. */
interface Simple {
  field: string;
  test: keyof typeof TESTS;
  value?: string | number | boolean;
}

function simpleOf({ exists, not, equals, compare }: ConditionSpec): Simple | undefined {
  if (exists) return { field: exists, test: 'exists' };
  if (not?.exists) return { field: not.exists, test: 'missing' };
  const same = equals ?? not?.equals;
  if (same && !same.other) return { field: same.field, test: equals ? 'is' : 'isNot', value: same.value };
  const test = compare?.operator;
  return test === 'gt' || test === 'lt' ? { field: compare!.field, test, value: compare!.value } : undefined;
}

function conditionOf({ field, test, value = '' }: Simple): ConditionSpec {
  if (test === 'exists') return { exists: field };
  if (test === 'missing') return { not: { exists: field } };
  if (test === 'gt' || test === 'lt') return { compare: { field, operator: test, value: Number(value) } };
  return test === 'is' ? { equals: { field, value } } : { not: { equals: { field, value } } };
}

interface Props {
  when: ConditionSpec | undefined;
  /** The columns that it may depend on. */
  others: FactpinField[];
  onChange: (when: ConditionSpec | undefined) => void;
}

export function ConditionForm({ when, others, onChange }: Props): VNode | null {
  const simple = when && simpleOf(when);
  if (when && !simple)
    return (
      <p class="line entry small">
        <span class="grow">It has a condition, which the JSON view shows.</span>
        <Button
          small
          kind="quiet"
          icon="close"
          label="Remove the condition"
          onClick={() => onChange(undefined)}
        />
      </p>
    );
  if (!others.length) return null;
  const type = others.find(({ id }) => id === simple?.field)?.type ?? 'string';
  const numeric = isNumeric(type);
  const tests = Object.entries(TESTS).slice(0, numeric ? undefined : -2) as [Simple['test'], string][];
  const start = numeric ? 0 : type === 'boolean' || '';

  function setValue(text: string): string | void {
    if (numeric && !/^-?\d+(\.\d+)?$/.test(text.trim())) return 'Give a number, such as 12.5.';
    if (type === 'boolean' && !/^(true|false)$/.test(text)) return 'Give true or false.';
    onChange(
      conditionOf({
        ...simple!,
        value: numeric ? Number(text) : type === 'boolean' ? text === 'true' : text,
      }),
    );
  }

  return (
    <>
      <SelectField
        label="Read it"
        value={simple?.field ?? ''}
        options={[
          ['', 'In every row'],
          ...others.map(({ id }): [string, string] => [id, `Only where ${id}…`]),
        ]}
        onChoose={(field) => onChange(field ? { exists: field } : undefined)}
      />
      {simple && (
        <div class="line top">
          <SelectField
            label="Test"
            value={simple.test}
            options={tests}
            onChoose={(test) => onChange(conditionOf({ ...simple, test, value: simple.value ?? start }))}
          />
          {simple.value !== undefined && (
            <TextField label="Value" value={String(simple.value)} onCommit={setValue} />
          )}
        </div>
      )}
    </>
  );
}
