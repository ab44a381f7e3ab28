import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { FactpinDefinition } from '../../../engine/formats/factpin/schema.ts';
import type { Batch } from '../../../engine/plan/batch.ts';
import { Button } from '../../kit/button.tsx';
import { Icon } from '../../kit/icon.tsx';
import { toast } from '../../kit/toast.tsx';
import { ColumnForm } from './column-form.tsx';
import { fieldsOf, holdersOf, keysOf, removeField, whyKept, type FieldPlace, type Holder } from '../edits.ts';
import { TYPE_NAMES } from '../wording.ts';

interface Props {
  definition: FactpinDefinition;
  batch: Batch | undefined;
  onChange: (definition: FactpinDefinition) => void;
}

const titleOf = ({ kind, record }: Holder): string =>
  kind === 'page'
    ? 'Of the whole page'
    : kind === 'detail'
      ? 'From each linked page'
      : record!.table
        ? `Of each row of ${record!.name}`
        : `Of each ${record!.name}`;

export function ColumnsPane({ definition, batch, onChange }: Props): VNode {
  const [open, setOpen] = useState<FieldPlace>();
  const holders = holdersOf(definition);
  const isGrouped = holders.filter(({ own }) => own.fields?.length).length > 1;
  if (!fieldsOf(definition).length)
    return <p class="muted">No columns yet. Choose Pick, then click a value in the page.</p>;

  function remove(place: FieldPlace): void {
    const reason = whyKept(definition, place);
    if (reason) return toast(reason);
    setOpen(undefined);
    onChange(removeField(definition, place));
  }

  function column(holder: Holder, place: FieldPlace): VNode {
    const {
      id,
      type = 'string',
      selector,
      column: header,
      attribute,
      pattern,
      minus,
    } = holder.own.fields![place[1]]!;
    // By what it reads, so that the focus stays with a column that is renamed or moved.
    const key = minus ? 'signed ' + place.join() : JSON.stringify([selector, header, attribute, pattern]);
    const isOpen = open?.join() === place.join();
    return (
      <li class="column" key={key}>
        <div class="line">
          <button
            type="button"
            class="line grow"
            aria-expanded={isOpen}
            onClick={() => setOpen(isOpen ? undefined : place)}
          >
            <Icon name={isOpen ? 'down' : 'next'} />
            <strong class="clipped">{id}</strong>{' '}
            {keysOf(holder.record).includes(id) && (
              <span class="tag" data-tone="info">
                Key
              </span>
            )}{' '}
            <span class="grow muted small">{TYPE_NAMES[type]}</span>
          </button>
          <Button small kind="quiet" icon="close" label={`Remove ${id}`} onClick={() => remove(place)} />
        </div>
        {isOpen && (
          <ColumnForm
            definition={definition}
            place={place}
            batch={batch}
            onChange={onChange}
            onMove={setOpen}
          />
        )}
      </li>
    );
  }

  return (
    <>
      {holders.map((holder, at) =>
        holder.own.fields?.length ? (
          <div>
            {isGrouped && <h3 class="muted small">{titleOf(holder)}</h3>}
            <ul class="columns" aria-label={titleOf(holder)}>
              {holder.own.fields.map((_, index) => column(holder, [at, index]))}
            </ul>
          </div>
        ) : null,
      )}
    </>
  );
}
