import type { VNode } from 'preact';
import type { FactpinDefinition, FactpinField } from '../../../engine/formats/factpin/schema.ts';
import type { Batch } from '../../../engine/plan/batch.ts';
import type { ValueType } from '../../../engine/values/value.ts';
import { Button } from '../../kit/button.tsx';
import { ConditionForm } from './condition-form.tsx';
import { changeField, fieldsOf, holdersOf, keysOf, moveField, setKey, type FieldPlace } from '../edits.ts';
import { Check, SelectField, TextField } from '../form.tsx';
import { SignForm } from './sign-form.tsx';
import { TransformsForm } from './transforms-form.tsx';
import { TYPE_NAMES } from '../wording.ts';

interface Props {
  definition: FactpinDefinition;
  place: FieldPlace;
  batch: Batch | undefined;
  onChange: (definition: FactpinDefinition) => void;
  onMove: (place: FieldPlace) => void;
}

const SAMPLES = 3;
const NUMBER_STYLES: [string, string][] = [
  ['en-US', '1,234.56'],
  ['de-DE', '1.234,56'],
  ['fr-FR', '1 234,56'],
  ['de-CH', '1’234.56'],
];
const DATE_STYLES: [string, string][] = [
  ['en-US', 'Month first: 12/31'],
  ['en-GB', 'Day first: 31/12'],
];

function styleOf(locale: string, type: ValueType): string {
  try {
    const sample = type.startsWith('date')
      ? new Date(2026, 11, 31).toLocaleDateString(locale)
      : (1234.56).toLocaleString(locale);
    return `${sample} (${locale})`;
  } catch {
    // An invalid locale is reported by the engine.
    return locale;
  }
}

/** The page's words beside what they became. Those that failed come first. */
function Samples({ id, batch }: { id: string; batch: Batch }): VNode | null {
  const failed = batch.resolutions
    .filter(({ field, state, evidences }) => field === id && state === 'error' && evidences.length)
    .map(({ evidences, reason }) => ({ source: evidences[0]!.wording, value: 'Unreadable', reason }));
  const read = batch.facts
    .filter(({ field }) => field === id)
    .slice(0, SAMPLES)
    .map(({ evidence, value, currency }) => ({
      source: evidence.wording,
      value: `${value} ${currency ?? ''}`,
      reason: '',
    }));
  const samples = [...failed.slice(0, SAMPLES - 1), ...read].slice(0, SAMPLES);
  if (!samples.length) return null;
  return (
    <>
      <table class="samples small">
        <thead>
          <tr>
            <th>The page says</th>
            <th>You get</th>
          </tr>
        </thead>
        <tbody>
          {samples.map(({ source, value, reason }) => (
            <tr>
              <td class="clipped" title={source}>
                {source}
              </td>
              <td class="clipped" title={value} data-tone={reason ? 'bad' : undefined}>
                {value}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {failed[0] && (
        <p class="small flaw" data-tone="bad">
          {failed[0].reason}
        </p>
      )}
    </>
  );
}

export function ColumnForm({ definition, place, batch, onChange, onMove }: Props): VNode {
  const [at, index] = place;
  const holder = holdersOf(definition)[at]!;
  const fields = holder.own.fields!;
  const field = fields[index]!;
  const { id, type = 'string', locale = '' } = field;
  const set = (change: Partial<FactpinField>): void => onChange(changeField(definition, place, change));
  const styles = type.startsWith('date') ? DATE_STYLES : /string|url|boolean/.test(type) ? [] : NUMBER_STYLES;
  const unlisted: [string, string][] =
    locale && !styles.some(([each]) => each === locale) ? [[locale, styleOf(locale, type)]] : [];

  function rename(text: string): string | void {
    const name = text.trim();
    if (!name) return 'A column needs a name.';
    if (name !== id && fieldsOf(definition).some((each) => each.id === name))
      return 'Another column has this name.';
    set({ id: name });
  }

  function move(by: number): void {
    onChange(moveField(definition, place, index + by));
    onMove([at, index + by]);
  }

  return (
    <div class="stack column-form">
      <div class="line top">
        <TextField label="Name" value={id} onCommit={rename} />
        <SelectField
          label="Type"
          value={type}
          options={Object.entries(TYPE_NAMES) as [ValueType, string][]}
          onChoose={(chosen) => set({ type: chosen })}
        />
      </div>
      <SignForm field={field} onChange={set} />
      {styles.length > 0 && (
        <SelectField
          label="Written as"
          value={locale}
          options={[['', 'As the page suggests'], ...styles, ...unlisted]}
          onChoose={(chosen) => set({ locale: chosen || undefined })}
        />
      )}
      {batch && <Samples id={id} batch={batch} />}
      <Check
        checked={field.required ?? (holder.record?.key === id && !holder.record.keyIsGuess)}
        onChange={(required) => set({ required })}
      >
        Required <span class="muted small">Warn me when it is missing</span>
      </Check>
      {holder.record && field.cardinality !== 'list' && (
        <Check
          checked={keysOf(holder.record).includes(id)}
          onChange={(isKey) => onChange(setKey(definition, place, isKey))}
        >
          Key <span class="muted small">Tells one row from another</span>
        </Check>
      )}
      <TransformsForm
        transforms={field.transforms ?? []}
        onChange={(transforms) => set({ transforms: transforms.length ? transforms : undefined })}
      />
      <ConditionForm
        when={field.when}
        others={[...fields, ...(holder.kind === 'record' ? (definition.fields ?? []) : [])].filter(
          (each) => each !== field,
        )}
        onChange={(when) => set({ when })}
      />
      <div class="line">
        <Button small icon="back" disabled={index === 0} onClick={() => move(-1)}>
          Move left
        </Button>
        <Button
          small
          class="mirrored"
          icon="back"
          disabled={index === fields.length - 1}
          onClick={() => move(1)}
        >
          Move right
        </Button>
      </div>
    </div>
  );
}
