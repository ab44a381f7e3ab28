// Where a file is chosen: among the page's links, or on the device.
import type { VNode } from 'preact';
import { ask } from '../extension.ts';
import { EmptyState } from '../kit/empty-state.tsx';
import { FileButton } from '../kit/file-button.tsx';
import { useLoaded } from '../kit/hooks.ts';
import { ListItem } from '../kit/list-item.tsx';
import { Failed } from '../kit/notice.tsx';
import { fileName, shortAddress } from '../kit/wording.ts';
import { navigate } from '../kit/navigation.ts';
import { Screen } from '../kit/screen.tsx';
import { openFiles } from './open-files.ts';
import './documents.css';
import { Button } from '../kit/button.tsx';

const ACCEPTED =
  '.zip,.pdf,.png,.jpg,.jpeg,.tif,.tiff,.xlsx,.docx,.pptx,.xml,.rss,.atom,.html,.htm,.xhtml,.mhtml,.mht,.xls,.xlsm,.ods,.fods,.csv,.tsv,.txt,.json,.jsonl,.ndjson,.gz';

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
      {links && links.length > 1 && (
        <p>
          <Button
            small
            onClick={() => navigate('manyFiles', { sources: links.map(({ url }) => ({ tabId, link: url })) })}
          >
            Read all {links.length} as one table
          </Button>
        </p>
      )}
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

export default function FilesView({ tabId }: { tabId?: number }): VNode {
  const choose = (
    <FileButton kind="primary" icon="upload" accept={ACCEPTED} onFiles={openFiles}>
      Choose files
    </FileButton>
  );
  return (
    <Screen title="Open a file">
      <div class="drop-zone">
        <EmptyState icon="file" title="Drop files, a folder or a zip here" actions={choose}>
          PDF, a scan, Excel, Word, PowerPoint, XML or a saved page. It stays on this device.
        </EmptyState>
      </div>
      {tabId !== undefined && <Links tabId={tabId} />}
    </Screen>
  );
}
