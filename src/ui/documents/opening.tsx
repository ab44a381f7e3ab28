// The way from a tab, a link or a file to its snapshot, with the questions that only the user can answer.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import type { DocumentSource, OpenedDocument, ReadAs } from '../../protocol/documents.ts';
import { callBackground } from '../../protocol/panel.ts';
import { refusalOf, type Problem } from '../../model/result.ts';
import { sitePatternOf } from '../../protocol/site.ts';
import { Button } from '../kit/button.tsx';
import { EmptyState } from '../kit/empty-state.tsx';
import { useLoaded } from '../kit/hooks.ts';
import { Failed } from '../kit/notice.tsx';
import { PasswordForm } from '../kit/password-form.tsx';
import { OpeningProgress } from './opening-progress.tsx';
import { ReadAsForm } from './read-as-form.tsx';
import './documents.css';

interface ObstacleProps {
  problem: Problem;
  readAs: ReadAs;
  retry: (readAs: ReadAs) => void;
}

function Obstacle({ problem, readAs, retry }: ObstacleProps): VNode {
  const { code, message, place } = problem;
  if (code === 'password_needed' || code === 'password_wrong') {
    const form = (
      <PasswordForm
        wrong={code === 'password_wrong'}
        onSubmit={(password) => retry({ ...readAs, password })}
      />
    );
    return (
      <EmptyState icon="lock" title="This PDF is protected" actions={form}>
        Type its password to open it.
      </EmptyState>
    );
  }
  if (code === 'bad_encoding')
    return (
      <EmptyState
        icon="file"
        title="Which encoding is this in?"
        actions={<ReadAsForm readAs={readAs} needed onSubmit={retry} />}
      >
        The file does not say, or says wrongly, and a guess could garble its letters.
      </EmptyState>
    );
  if (code === 'no_text')
    return (
      <EmptyState icon="file" title="No text was found">
        Nothing in this file could be read or recognised. If it is a scan, scan it again at 300 dpi.
      </EmptyState>
    );
  if (code === 'stopped')
    return (
      <EmptyState
        icon="file"
        title="Stopped"
        actions={<Button onClick={() => retry({ ...readAs })}>Start again</Button>}
      >
        The file was not read, and nothing of it is kept.
      </EmptyState>
    );
  if (code === 'host_not_allowed' && place) {
    const allow = async (): Promise<void> => {
      if (await browser.permissions.request({ origins: [sitePatternOf(place)] })) retry({ ...readAs });
    };
    const button = (
      <Button kind="primary" onClick={() => void allow()}>
        Allow {new URL(place).hostname}
      </Button>
    );
    return (
      <EmptyState icon="lock" title="The file needs your permission" actions={button}>
        {message}
      </EmptyState>
    );
  }
  const again = (
    <Button small onClick={() => retry({ ...readAs })}>
      Try again
    </Button>
  );
  return (
    <div class="padded">
      <Failed title="This could not be read" error={refusalOf(problem)} actions={again} />
    </div>
  );
}

export interface Opened extends OpenedDocument {
  readAs: ReadAs;
  reopen(this: void, readAs: ReadAs): void;
}

interface Props {
  /** It is opened once. Give the component a `key` to open another. */
  source: DocumentSource;
  children: (opened: Opened) => VNode;
}

export function Opening({ source, children }: Props): VNode {
  const [readAs, reopen] = useState<ReadAs>({});
  const { value } = useLoaded(
    async () => ({ readAs, result: await callBackground('openDocument', { source, ...readAs }) }),
    [readAs],
  );
  if (value?.readAs !== readAs) return <OpeningProgress />;
  if (!value.result.ok) return <Obstacle problem={value.result.problem} readAs={readAs} retry={reopen} />;
  return children({ ...value.result.value, readAs, reopen });
}
