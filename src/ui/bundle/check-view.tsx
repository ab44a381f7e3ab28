import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Verification } from '../../engine/bundle/verify.ts';
import { ask } from '../extension.ts';
import { EmptyState } from '../kit/empty-state.tsx';
import { FileButton } from '../kit/file-button.tsx';
import { useTask } from '../kit/hooks.ts';
import { Failed, Notice } from '../kit/notice.tsx';
import { counted, moment } from '../kit/wording.ts';
import { Screen } from '../kit/screen.tsx';
import './bundle.css';

const SHOWN_FAULTS = 20;

/** A hash in a file's name is recognised by its start. */
const shortened = (text: string): string => text.replace(/([\da-f]{8})[\da-f]{56}/g, '$1…');

function Verdict({ sound, verdict, checked, faults, faultCount, notes }: Verification): VNode {
  if (!sound) {
    return (
      <>
        <Notice tone="bad" title="This bundle fails the check">
          {counted(faultCount, 'fault')}. Do not rely on its values or its report.
        </Notice>
        <ul class="bundle-faults" aria-label="Faults">
          {faults.slice(0, SHOWN_FAULTS).map(({ file, message }) => (
            <li>
              <code class="muted">{shortened(file)}</code>
              <p>{shortened(message)}</p>
            </li>
          ))}
          {faultCount > SHOWN_FAULTS && (
            <li class="muted">and {(faultCount - SHOWN_FAULTS).toLocaleString()} more</li>
          )}
        </ul>
      </>
    );
  }
  const doubts = [
    ...(verdict?.result === 'complete'
      ? []
      : [`The run that it holds is ${verdict?.result}. Its report says why.`]),
    ...notes,
  ];
  return (
    <>
      <Notice tone="good" title="This bundle is consistent">
        The hashes match, each quote stands at its place, and the definition gives the same{' '}
        {counted(checked.values, 'value')} from {counted(checked.pages, 'page')} again.
      </Notice>
      {doubts.map((doubt) => (
        <Notice tone="warn" title={doubt} />
      ))}
      <p>That does not show that the site really served these pages. For that you rely on whoever made it.</p>
    </>
  );
}

function Result({ fileName, result }: { fileName: string; result: Verification }): VNode {
  const { name, source, sha256 } = result;
  const facts = {
    File: fileName,
    Definition: name,
    ...(source && { Source: source.url, Read: moment(source.observedAt) }),
  };
  return (
    <>
      <Verdict {...result} />
      <dl class="terms">
        {Object.entries(facts).flatMap(([term, text]) => [<dt>{term}</dt>, <dd>{text}</dd>])}
        <dt>SHA-256</dt>
        <dd>
          <code>{sha256}</code>
        </dd>
      </dl>
    </>
  );
}

export default function CheckView({ dropped }: { dropped?: File }): VNode {
  const [checked, setChecked] = useState<{ fileName: string; result: Verification }>();
  const task = useTask();
  const check = ([file]: File[]): void => {
    if (!file) return;
    setChecked(undefined);
    task.start(async () => setChecked({ fileName: file.name, result: await ask('verifyBundle', { file }) }));
  };
  useEffect(() => dropped && check([dropped]), [dropped]);
  return (
    <Screen title="Check a bundle">
      <div class="stack padded scrolls bundle-result">
        <div class="line">
          <FileButton
            kind={checked ? 'plain' : 'primary'}
            icon="upload"
            accept=".zip"
            multiple={false}
            busy={task.busy}
            onFiles={check}
          >
            {task.busy ? 'Checking…' : 'Choose a bundle'}
          </FileButton>
        </div>
        <Failed title="This file could not be checked" error={task.error} />
        {checked && <Result {...checked} />}
        {!checked && task.error === undefined && (
          <EmptyState icon="check" title="Do its values match its pages?">
            Factpin checks a bundle’s hashes, finds each quote in the saved pages, and reads them again.
            Nothing is stored, and no site is contacted.
          </EmptyState>
        )}
      </div>
    </Screen>
  );
}
