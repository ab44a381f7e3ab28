// Makes a definition by clicks on the drawn page of a PDF.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { FactpinDefinition } from '../../engine/formats/factpin/schema.ts';
import type { Spot } from '../../engine/infer/printed/spots.ts';
import type { Evidence } from '../../engine/plan/batch.ts';
import type { OpenedDocument } from '../../protocol/documents.ts';
import { readOriginal } from '../../store/snapshots.ts';
import { Prompts } from '../author/prompts.tsx';
import PrintedPage, { type OverlayProps } from '../evidence/printed-page.tsx';
import { ask } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { useLoaded } from '../kit/hooks.ts';
import { Failed } from '../kit/notice.tsx';
import '../evidence/evidence.css';
import { madeFor } from './naming.ts';
import { Unsaved } from './unsaved.tsx';

const NOTHING_LIT: Evidence[] = [];

interface SpotsProps extends OverlayProps {
  snapshot: string;
  picked: Spot[];
  onToggle: (spot: Spot) => void;
}

function Spots({ snapshot, page, styleOf, picked, onToggle }: SpotsProps): VNode {
  const { value: spots, error } = useLoaded(() => ask('findSpots', { snapshot, page }), [snapshot, page]);
  if (error || spots?.length === 0)
    return <p class="no-spots small">No table or value with a label was found on this page.</p>;
  return (
    <>
      {spots?.map((spot) => (
        <button
          type="button"
          class="spot"
          data-kind={spot.kind}
          style={styleOf(spot.box)}
          title={spot.name}
          aria-label={spot.name}
          aria-pressed={picked.some(({ id }) => id === spot.id)}
          onClick={() => onToggle(spot)}
        />
      ))}
    </>
  );
}

/** The rows come from one table, so a second takes the place of the first. */
function toggled(picked: Spot[], spot: Spot): Spot[] {
  const others = picked.filter(({ id }) => id !== spot.id);
  if (others.length < picked.length) return others;
  return [...others.filter(({ kind }) => kind === 'value' || spot.kind === 'value'), spot];
}

export default function FilePicker({
  opened,
  onCancel,
}: {
  opened: OpenedDocument;
  onCancel: () => void;
}): VNode {
  const { snapshot } = opened;
  const [picked, setPicked] = useState<Spot[]>([]);
  const original = useLoaded(async () => ({ file: await readOriginal(snapshot) }), [snapshot]);
  const { value: made, error } = useLoaded(
    async () => (picked.length ? ask('pickSpots', { snapshot, ids: picked.map(({ id }) => id) }) : undefined),
    [snapshot, picked],
  );
  const [answered, setAnswered] = useState<{ to: typeof made; definition: FactpinDefinition }>();
  const definition = made && (answered?.to === made ? answered.definition : madeFor(opened, made.definition));
  const noPage = <p class="padded grow muted">There is no page to point at.</p>;
  return (
    <>
      <div class="line above-rows">
        <p class="grow small">Click values, or a table for its rows.</p>
        <Button small kind="quiet" onClick={onCancel}>
          Cancel
        </Button>
      </div>
      <div class="file-picker">
        {original.value?.file ? (
          <PrintedPage
            file={original.value.file}
            evidences={NOTHING_LIT}
            text={noPage}
            overlay={(props) => (
              <Spots
                {...props}
                snapshot={snapshot}
                picked={picked}
                onToggle={(spot) => setPicked((now) => toggled(now, spot))}
              />
            )}
          />
        ) : (
          !!(original.value ?? original.error) && noPage
        )}
      </div>
      {!!error && (
        <div class="padded">
          <Failed title="That could not be picked" error={error} />
        </div>
      )}
      {made && definition && (
        <Unsaved opened={opened} definition={definition} questions={made.questions}>
          <Prompts
            definition={definition}
            questions={made.questions}
            snapshot={snapshot}
            onChange={(changed) => setAnswered({ to: made, definition: changed })}
          />
        </Unsaved>
      )}
    </>
  );
}
