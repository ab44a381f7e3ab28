import type { VNode } from 'preact';
import { definitions } from '../../store/definitions.ts';
import { identityKey } from '../../store/registry.ts';
import { useStored } from '../extension.ts';
import { EmptyState } from '../kit/empty-state.tsx';
import { useTask } from '../kit/hooks.ts';
import { ListItem } from '../kit/list-item.tsx';
import { Failed } from '../kit/notice.tsx';
import { counted } from '../kit/wording.ts';
import { ImportButton } from './import-button.tsx';

export default function LibraryView(): VNode {
  const { value, error } = useStored('definitions', () => definitions.list());
  const importing = useTask();
  if (!value) return <Failed title="The library could not be read" error={error} />;
  const active = value.filter(({ status }) => status === 'active');
  const failure = <Failed title="Not imported" error={importing.error} onDismiss={importing.dismiss} />;
  if (!active.length)
    return (
      <EmptyState
        icon="file"
        title="No definitions yet"
        actions={[<ImportButton kind="primary" task={importing} />, failure]}
      >
        A definition says which values to read from a page. Keep one, and get the same table every time.
      </EmptyState>
    );
  return (
    <>
      <div class="stack padded">
        <div class="line">
          <h2 class="grow">{counted(active.length, 'definition')}</h2>
          <ImportButton small task={importing} />
        </div>
        {failure}
      </div>
      <ul aria-label="Definitions">
        {active.map(({ ref, name, match }) => (
          <ListItem key={identityKey(ref)} title={name} detail={match.urls.join(', ') || 'Any page'} />
        ))}
      </ul>
    </>
  );
}
