// An opened file: the definitions that fit it, or else a suggestion.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { NO_TAB } from '../../protocol/command.ts';
import type { DocumentSource } from '../../protocol/documents.ts';
import { ask, useStored } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { Waiting } from '../kit/empty-state.tsx';
import { lazy } from '../kit/lazy.tsx';
import { Failed } from '../kit/notice.tsx';
import { navigate } from '../kit/navigation.ts';
import { FileCapture } from './file-capture.tsx';
import { Opening, type Opened } from './opening.tsx';
import { ReadAsForm } from './read-as-form.tsx';

const FileSuggestion = lazy(() => import('./file-suggestion.tsx'));

function OpenedFile({ source, opened: given }: { source: DocumentSource; opened: Opened }): VNode {
  const { readAs, reopen, ...opened } = given;
  const { value: offered, error } = useStored('definitions', () => ask('findFitting', opened));
  const [asksHow, setAsksHow] = useState(false);
  // A definition that was just saved is shown in place of the suggestion that it came from.
  const [suggestsBeside, setSuggestsBeside] = useState<typeof offered>();
  if (error)
    return (
      <div class="padded">
        <Failed title="The library could not be read" error={error} />
      </div>
    );
  if (!offered) return <Waiting title="Reading" />;
  const suggests = !offered.length || suggestsBeside === offered;
  const tabId = 'tabId' in source && !source.link ? source.tabId : NO_TAB;
  return (
    <>
      {asksHow && (
        <div class="padded">
          <ReadAsForm readAs={readAs} withAddress={'file' in source} onSubmit={reopen} />
        </div>
      )}
      {suggests ? (
        <FileSuggestion opened={opened} />
      ) : (
        <FileCapture opened={opened} tabId={tabId} offered={offered} />
      )}
      <div class="other-ways line">
        <Button small kind="quiet" icon="table" onClick={() => navigate('tables', { opened })}>
          All tables
        </Button>
        {offered.length > 0 && (
          <Button small kind="quiet" onClick={() => setSuggestsBeside(suggests ? undefined : offered)}>
            {suggests ? 'My definitions' : 'New definition'}
          </Button>
        )}
        {['html', 'xml', 'csv', 'json'].includes(opened.kind) && (
          <Button small kind="quiet" aria-expanded={asksHow} onClick={() => setAsksHow(!asksHow)}>
            Read as…
          </Button>
        )}
      </div>
    </>
  );
}

export function FileBody({ source }: { source: DocumentSource }): VNode {
  return (
    <Opening source={source}>
      {(opened) => <OpenedFile key={opened.snapshot} source={source} opened={opened} />}
    </Opening>
  );
}
