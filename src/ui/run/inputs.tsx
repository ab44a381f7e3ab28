import type { VNode } from 'preact';
import type { RunHeader } from '../../model/run-header.ts';
import { isOpen } from '../../model/run-history.ts';
import { inputName, type InputParams } from '../../engine/run/inputs.ts';
import { counted, withoutScheme } from '../kit/wording.ts';
import { RESULT_WORDS } from '../../engine/run/verdict.ts';
import { LOOKS } from '../verdict/stored-run.ts';
import './run.css';

/** Ten thousand lines would hold up the panel. */
const SHOWN_INPUTS = 500;
const LINES_IN_SIGHT = 6;

/** A line for each input. In a long list those that failed come first, so that one among fifty is seen. */
export function InputList({ run }: { run: RunHeader }): VNode {
  const { inputs = [] } = run.traversal;
  const failedFirst = inputs.toSorted(
    (a, b) => Number(b.result === 'incomplete') - Number(a.result === 'incomplete'),
  );
  const shown = (
    inputs.length <= LINES_IN_SIGHT || run.crawl?.state === 'stopped' ? inputs : failedFirst
  ).slice(0, SHOWN_INPUTS);
  // Views without a column keep a row once, with the first that had it.
  const keepsOnce = Object.keys(inputs[0]?.params ?? {}).some(
    (name) => !run.columns.some(({ id }) => id === name),
  );
  const noun = (params: InputParams): string =>
    keepsOnce && params !== inputs[0]!.params ? 'new row' : 'row';
  // Addresses on one site are told apart by the rest alone.
  const { origin } = URL.parse(inputs[0]?.url ?? '') ?? {};
  const isOneSite = !!origin && inputs.every(({ params }) => inputName(params).startsWith(`${origin}/`));
  const nameOf = (name: string): string => (isOneSite ? name.slice(origin.length) : withoutScheme(name));
  return (
    <ul class="input-list small" tabIndex={0} aria-label={run.ofFiles ? 'Files' : 'Inputs'}>
      {shown.map(({ params, url, result, rows, sameAs, note }) => (
        <li class="line" title={note}>
          <span class="grow">{nameOf(inputName(params) || url)}</span>
          <span class="muted">
            {sameAs === undefined ? rows !== undefined && counted(rows, noun(params)) : `Same as ${sameAs}`}
          </span>
          {result && (
            <span class="tag" data-tone={LOOKS[result][0]}>
              {RESULT_WORDS[result]}
            </span>
          )}
        </li>
      ))}
      {inputs.length > shown.length && (
        <li class="muted">And {(inputs.length - shown.length).toLocaleString()} more</li>
      )}
    </ul>
  );
}

/** The verdict on each input of a run. While it runs, its bar names the one in hand instead. */
export function Inputs({ run }: { run: RunHeader }): VNode | null {
  const { inputs, stop } = run.traversal;
  if (!inputs || isOpen(run)) return null;
  const failed = inputs.filter(({ result }) => result === 'incomplete').length;
  const summary = `${counted(inputs.length, 'list')}${failed ? `, ${failed.toLocaleString()} incomplete` : ''}`;
  return (
    <details class="inputs small">
      <summary>{run.crawl ? summary : stop}</summary>
      <InputList run={run} />
    </details>
  );
}
