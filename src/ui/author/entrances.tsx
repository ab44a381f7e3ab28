// The small parts that lead from other views into authoring.
import type { VNode } from 'preact';
import { deleteDraft, listDrafts } from '../../store/definitions/drafts.ts';
import type { DefinitionRecord } from '../../model/registry.ts';
import { useStored } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { Menu } from '../kit/menu.tsx';
import { Notice } from '../kit/notice.tsx';
import { moment } from '../kit/wording.ts';
import { navigate } from '../kit/navigation.ts';
import { openToEdit } from './opening.ts';
import { pathOf } from '../../engine/addresses.ts';
import type { FactpinDefinition } from '../../engine/formats/factpin/schema.ts';

export function DefinitionMenu({ record }: { record: DefinitionRecord }): VNode {
  const forEach = (): void =>
    navigate('forEach', { definition: JSON.parse(record.text) as FactpinDefinition });
  const items = [
    { label: 'Edit this definition', choose: () => void openToEdit(record) },
    ...(record.ref.engine === 'factpin'
      ? [{ label: 'Run it for each…', hint: 'year, account, address', choose: forEach }]
      : []),
    { label: 'New definition for this page', choose: () => navigate('suggestion') },
  ];
  return <Menu icon="edit" label="Edit or start anew" items={items} />;
}

/** The latest draft that was left on this page. */
export function LeftDraft({ url }: { url: string }): VNode | null {
  const draft = useStored('drafts', listDrafts).value?.find((each) => pathOf(each.url) === pathOf(url));
  if (!draft) return null;
  const actions = (
    <>
      <Button small onClick={() => navigate('editor', { draft })}>
        Continue
      </Button>
      <Button small kind="quiet" onClick={() => void deleteDraft(draft.id)}>
        Discard
      </Button>
    </>
  );
  return (
    <div class="padded" style="padding-bottom: 0">
      <Notice tone="info" title="You have an unsaved draft" actions={actions}>
        “{draft.name}”, from {moment(draft.changedAt)}
      </Notice>
    </div>
  );
}
