import { useMemo, useRef, useState } from 'preact/hooks';
import { factpinSchema, type FactpinDefinition } from '../../../engine/formats/factpin/schema.ts';
import { isObject, parseBody } from '../../../engine/schema.ts';
import { writeDraft, type Draft } from '../../../store/definitions/drafts.ts';
import { afterRenaming } from '../edits.ts';

const KEPT_STEPS = 200;

/** The text as the visual editor can take it: in our own format, with every key of the right shape. */
function shapeOf(text: string): FactpinDefinition | undefined {
  try {
    const body: unknown = JSON.parse(text);
    // What the schema returns has lost its comments.
    return isObject(body) && parseBody(factpinSchema, body) ? (body as FactpinDefinition) : undefined;
  } catch {
    // The engine says what is wrong with it, and where.
    return undefined;
  }
}

export interface Drafting {
  draft: Draft;
  definition: FactpinDefinition | undefined;
  /** Stored at once. */
  change(this: void, change: Partial<Draft> & Pick<Draft, 'text'>): void;
  /** A new snapshot is not an edit, so it creates no draft of a definition that was only opened. */
  setPage(this: void, page: Pick<Draft, 'snapshot' | 'url'>): void;
  undo?: () => void;
  /** Why the last change could not be stored. */
  error?: unknown;
}

/** The text is the only state. The visual editor and the JSON view both show and change it. */
export function useDraft(start: Draft): Drafting {
  const [draft, setDraft] = useState(start);
  const [error, setError] = useState<unknown>();
  const latest = useRef(start);
  const earlier = useRef<string[]>([]).current;
  const set = (change: Partial<Draft>): void => setDraft((latest.current = { ...latest.current, ...change }));

  function store(change: Partial<Draft> & Pick<Draft, 'text'>): void {
    const { text, name, questions: asked } = latest.current;
    const [before, after] = [shapeOf(text), shapeOf(change.text)];
    const questions = before && after ? afterRenaming(asked, before, after) : asked;
    set({ questions, ...change, name: after?.name ?? name, changedAt: new Date().toISOString() });
    writeDraft(latest.current).then(() => setError(undefined), setError);
  }

  return {
    draft,
    error,
    definition: useMemo(() => shapeOf(draft.text), [draft.text]),
    change(change) {
      if (change.text === latest.current.text) return set(change);
      if (earlier.push(latest.current.text) > KEPT_STEPS) earlier.shift();
      store(change);
    },
    setPage: set,
    undo: earlier.length ? () => store({ text: earlier.pop()! }) : undefined,
  };
}
