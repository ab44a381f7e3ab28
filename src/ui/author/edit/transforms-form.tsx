import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { TransformSpec } from '../../../engine/values/transform-schema.ts';
import { Button } from '../../kit/button.tsx';
import { SelectField } from '../form.tsx';

interface TransformForm {
  name: string;
  /** The labels of the texts that it needs. The first must not be empty. */
  asks?: string[];
  make(first: string, second: string): TransformSpec;
}

const KINDS: TransformForm[] = [
  {
    name: 'Replace words',
    asks: ['Find', 'Replace with'],
    make: (text, by) => ({ op: 'replace', text, with: by }),
  },
  { name: 'Remove from the start', asks: ['Words'], make: (text) => ({ op: 'removePrefix', text }) },
  { name: 'Remove from the end', asks: ['Words'], make: (text) => ({ op: 'removeSuffix', text }) },
  { name: 'Add at the start', asks: ['Words'], make: (text) => ({ op: 'addPrefix', text }) },
  { name: 'Add at the end', asks: ['Words'], make: (text) => ({ op: 'addSuffix', text }) },
  { name: 'Lower case', make: () => ({ op: 'case', to: 'lower' }) },
  { name: 'Upper case', make: () => ({ op: 'case', to: 'upper' }) },
  { name: 'Title case', make: () => ({ op: 'case', to: 'title' }) },
  {
    name: 'Keep what a pattern matches',
    asks: ['Pattern, such as /\\d+/'],
    make: (pattern) => ({ op: 'extract', pattern }),
  },
];

function describe(transform: TransformSpec): string {
  const isMade = (kind: TransformForm): boolean => {
    const made = kind.make('', '');
    return made.op === transform.op && (made.op !== 'case' || made.to === (transform as typeof made).to);
  };
  const { text, pattern, with: by } = transform as { text?: string; pattern?: string; with?: string };
  const words = [text ?? pattern, by].filter((each) => each !== undefined).map((each) => `“${each}”`);
  return [KINDS.find(isMade)?.name ?? transform.op, words.join(' → ')].filter(Boolean).join(': ');
}

interface Props {
  transforms: TransformSpec[];
  onChange: (transforms: TransformSpec[]) => void;
}

export function TransformsForm({ transforms, onChange }: Props): VNode {
  const [adding, setAdding] = useState<TransformForm>();

  function add(kind: TransformForm, [first = '', second = '']: string[]): void {
    setAdding(undefined);
    onChange([...transforms, kind.make(first, second)]);
  }

  function choose(name: string): void {
    const kind = KINDS.find((each) => each.name === name);
    if (kind && !kind.asks) add(kind, []);
    else setAdding(kind);
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    add(adding!, new FormData(event.target as HTMLFormElement).getAll('text') as string[]);
  }

  return (
    <>
      <SelectField
        label="Clean up"
        value={adding?.name ?? ''}
        options={[['', 'Add a step…'], ...KINDS.map(({ name }): [string, string] => [name, name])]}
        onChoose={choose}
      />
      {adding && (
        <form class="line bottom" key={adding.name} onSubmit={submit}>
          {adding.asks!.map((label, at) => (
            <label class="field grow">
              <span>{label}</span>
              <input name="text" required={at === 0} spellcheck={false} autocomplete="off" />
            </label>
          ))}
          <Button small type="submit">
            Add
          </Button>
        </form>
      )}
      {transforms.map((transform, at) => (
        <p class="line entry small">
          <span class="grow clipped">{describe(transform)}</span>
          <Button
            small
            kind="quiet"
            icon="close"
            label={`Remove ${describe(transform)}`}
            onClick={() => onChange(transforms.toSpliced(at, 1))}
          />
        </p>
      ))}
    </>
  );
}
