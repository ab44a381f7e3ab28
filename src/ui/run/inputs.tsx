import type { VNode } from 'preact';
import type { RunHeader } from '../../model/run-header.ts';
import { inputName } from '../../engine/run/inputs.ts';
import { counted } from '../kit/wording.ts';
import { RESULT_WORDS } from '../../engine/run/verdict.ts';

const TONES = { complete: 'good', unverified: 'info', incomplete: 'bad' } as const;

/** The verdict on each file of a run. */
export function Inputs({ run }: { run: RunHeader }): VNode | null {
  const { inputs, stop } = run.traversal;
  if (!inputs) return null;
  return (
    <details class="inputs small">
      <summary>{stop}</summary>
      <ul tabIndex={0} aria-label="Files">
        {inputs.map(({ params, result, rows, sameAs, note }) => (
          <li class="line" title={note}>
            <span class="grow clipped">{inputName(params)}</span>
            <span class="muted">
              {sameAs === undefined ? rows !== undefined && counted(rows, 'row') : `Same as ${sameAs}`}
            </span>
            {result && (
              <span class="tag" data-tone={TONES[result]}>
                {RESULT_WORDS[result]}
              </span>
            )}
          </li>
        ))}
      </ul>
    </details>
  );
}
