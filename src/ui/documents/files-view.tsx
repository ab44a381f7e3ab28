// Where a file is chosen: among the page's links, or on the device.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { ask } from '../extension.ts';
import { EmptyState } from '../kit/empty-state.tsx';
import { FileButton } from '../kit/file-button.tsx';
import { useLoaded } from '../kit/hooks.ts';
import { ListItem } from '../kit/list-item.tsx';
import { Failed } from '../kit/notice.tsx';
import { fileName, fileSize, shortAddress } from '../kit/wording.ts';
import { navigate } from '../kit/navigation.ts';
import { Screen } from '../kit/screen.tsx';
import { openFiles } from './open-files.ts';
import './documents.css';

const ACCEPTED = '.pdf,.xlsx,.docx,.pptx,.xml,.rss,.atom,.html,.htm,.xhtml,.xls,.gz';

function Links({ tabId }: { tabId: number }): VNode {
  const { value: links, error } = useLoaded(
    async () => ask('listFiles', { snapshot: (await ask('takeSnapshot', { tabId })).snapshot }),
    [tabId],
  );
  return (
    <section class="file-list" aria-busy={!links && !error}>
      <h3 class="muted small">Linked from this page</h3>
      <Failed title="The page could not be read" error={error} />
      {links?.length === 0 && <p class="muted">No link here seems to lead to a file.</p>}
      <ul>
        {links?.map(({ url, label }) => (
          <ListItem
            title={label || fileName(url)}
            detail={shortAddress(url)}
            onOpen={() => navigate('file', { source: { tabId, link: url } })}
          />
        ))}
      </ul>
    </section>
  );
}

export default function FilesView({ tabId, dropped = [] }: { tabId?: number; dropped?: File[] }): VNode {
  const [files, setFiles] = useState(dropped);
  const choose = (
    <FileButton
      kind="primary"
      icon="upload"
      accept={ACCEPTED}
      onFiles={(chosen) => (chosen.length === 1 ? openFiles(chosen) : setFiles(chosen))}
    >
      Choose a file
    </FileButton>
  );
  return (
    <Screen title="Open a file">
      <div class="drop-zone">
        <EmptyState icon="file" title="Drop a file on this panel" actions={choose}>
          PDF, Excel, Word, PowerPoint, XML or a saved page. It stays on this device.
        </EmptyState>
      </div>
      {files.length > 0 && (
        <section class="file-list">
          <h3 class="muted small">Your files</h3>
          <ul>
            {files.map((file) => (
              <ListItem title={file.name} detail={fileSize(file.size)} onOpen={() => openFiles([file])} />
            ))}
          </ul>
        </section>
      )}
      {tabId !== undefined && <Links tabId={tabId} />}
    </Screen>
  );
}
