import { createContext, type VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { Identity } from '../../engine/plan/batch.ts';
import { Button } from '../kit/button.tsx';

/** A saved definition, or the text of one that is not saved. */
export type ReadBy = { definition: Identity } | { text: string };

/** Set where the file on show stands for many. */
export const AllFiles = createContext<{ count: number; busy: boolean; read(by: ReadBy): void } | undefined>(
  undefined,
);

/** The primary action of a screen that has many files. With one file, it is `children`. */
export function ReadAllFiles({ by, children }: { by: ReadBy; children: VNode }): VNode {
  const all = useContext(AllFiles);
  if (!all) return children;
  return (
    <Button class="grow" kind="primary" busy={all.busy} onClick={() => all.read(by)}>
      Read all {all.count.toLocaleString()} files
    </Button>
  );
}
