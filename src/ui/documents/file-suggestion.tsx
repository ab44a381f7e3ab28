import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { FactpinDefinition } from '../../engine/formats/factpin/schema.ts';
import type { OpenedDocument } from '../../protocol/documents.ts';
import { Prompts } from '../author/prompts.tsx';
import { ask } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { EmptyState, Waiting } from '../kit/empty-state.tsx';
import { useLoaded, useTask } from '../kit/hooks.ts';
import { lazy } from '../kit/lazy.tsx';
import { Failed } from '../kit/notice.tsx';
import { ImportButton } from '../import/import-button.tsx';
import { madeFor } from './naming.ts';
import { Unsaved } from './unsaved.tsx';

const FilePicker = lazy(() => import('./file-picker.tsx'));

function NothingFound({ children }: { children: ComponentChildren }): VNode {
  const importing = useTask();
  const actions = (
    <>
      {children}
      <ImportButton task={importing} />
      <Failed title="Not imported" error={importing.error} onDismiss={importing.dismiss} />
    </>
  );
  return (
    <EmptyState icon="table" title="No table or list in this file" actions={actions}>
      A definition can still read single values from its text, by their labels or by patterns.
    </EmptyState>
  );
}

/** The best guesses at what is wanted of a file that no definition fits. */
export default function FileSuggestion({ opened }: { opened: OpenedDocument }): VNode {
  const { snapshot } = opened;
  const { value, error } = useLoaded(() => ask('suggestFor', { snapshot }), [snapshot]);
  const [chosen, choose] = useState(0);
  const [answered, setAnswered] = useState<FactpinDefinition>();
  const [points, setPoints] = useState(false);
  if (points) return <FilePicker opened={opened} onCancel={() => setPoints(false)} />;
  if (error)
    return (
      <div class="padded">
        <Failed title="No rows could be looked for" error={error} />
      </div>
    );
  if (!value) return <Waiting title="Looking for rows" />;
  const guess = value.guesses[chosen];
  const point = opened.kind === 'pdf' && (
    <Button icon="pointer" onClick={() => setPoints(true)}>
      Point at values
    </Button>
  );
  if (!guess) return <NothingFound>{point}</NothingFound>;
  const { questions } = guess;
  const definition = answered ?? madeFor(opened, guess.definition);
  return (
    <Unsaved opened={opened} definition={definition} questions={questions}>
      {value.guesses.length > 1 && (
        <select
          aria-label="Suggestion"
          onChange={({ currentTarget }) => {
            choose(currentTarget.selectedIndex);
            setAnswered(undefined);
          }}
        >
          {value.guesses.map(({ label }) => (
            <option>{label}</option>
          ))}
        </select>
      )}
      {point}
      <Prompts definition={definition} questions={questions} snapshot={snapshot} onChange={setAnswered} />
    </Unsaved>
  );
}
