import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { definitions } from '../../store/definitions/definitions.ts';
import { deleteDraft, listDrafts } from '../../store/definitions/drafts.ts';
import { currentOf, groupVersions, type Versions } from '../../model/versions.ts';
import { useStored } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { EmptyState } from '../kit/empty-state.tsx';
import { useTask } from '../kit/hooks.ts';
import { ListItem } from '../kit/list-item.tsx';
import { Failed } from '../kit/notice.tsx';
import { counted, moment } from '../kit/wording.ts';
import { navigate } from '../kit/navigation.ts';
import { ImportButton, importFiles } from '../import/import-button.tsx';
import '../kit/grouped-list.css';

function Definitions({ label, lineages }: { label: string; lineages: Versions[] }): VNode {
  return (
    <ul aria-label={label}>
      {lineages.map(currentOf).map(({ ref, name, match }) => (
        <ListItem
          key={ref.engine + ref.parser_id}
          title={name}
          detail={match.urls.join(', ') || 'Any page'}
          onOpen={() => navigate('definition', { engine: ref.engine, id: ref.parser_id })}
        />
      ))}
    </ul>
  );
}

export default function LibraryView({ dropped }: { dropped?: File[] }): VNode {
  const { value, error } = useStored('definitions', () => definitions.list());
  const drafts = useStored('drafts', listDrafts).value ?? [];
  const importing = useTask();
  useEffect(() => dropped && importing.start(() => importFiles(dropped)), [dropped]);
  if (!value) return <Failed title="The library could not be read" error={error} />;
  const lineages = groupVersions(value);
  const active = lineages.filter((each) => currentOf(each).status === 'active');
  const archived = lineages.filter((each) => !active.includes(each));
  const failure = <Failed title="Not imported" error={importing.error} onDismiss={importing.dismiss} />;
  if (!lineages.length && !drafts.length)
    return (
      <EmptyState
        icon="file"
        title="No definitions yet"
        actions={[<ImportButton kind="primary" task={importing} />, failure]}
      >
        A definition says which values to read from a page. Save one under This page, or import a file or a
        Web Scraper sitemap.
      </EmptyState>
    );
  return (
    <div class="library">
      <div class="stack padded">
        <div class="line">
          <h2 class="grow">{counted(active.length, 'definition')}</h2>
          <ImportButton small task={importing} />
        </div>
        {failure}
      </div>
      <Definitions label="Definitions" lineages={active} />
      {drafts.length > 0 && <h3>Unsaved drafts</h3>}
      <ul aria-label="Unsaved drafts">
        {drafts.map((draft) => (
          <ListItem key={draft.id} title={draft.name} detail={`Changed ${moment(draft.changedAt)}`}>
            <Button small kind="quiet" onClick={() => void deleteDraft(draft.id)}>
              Discard
            </Button>
            <Button small onClick={() => navigate('editor', { draft })}>
              Continue
            </Button>
          </ListItem>
        ))}
      </ul>
      {archived.length > 0 && <h3>Archived</h3>}
      <Definitions label="Archived" lineages={archived} />
    </div>
  );
}
