import type { VNode } from 'preact';
import { pageOf } from '../../model/run-history.ts';
import type { RepairOutcome, RepairRequest } from '../../protocol/history.ts';
import { ask } from '../extension.ts';
import { useActiveTab } from '../kit/active-tab.ts';
import { Button } from '../kit/button.tsx';
import { navigate } from '../kit/navigation.ts';
import { allowList } from '../kit/start-crawl.ts';

interface Props extends Omit<RepairRequest, 'tabId'> {
  name: string;
  isWholeList: boolean;
}

/** The repair is tried in the user's tab if that shows the page, and otherwise in a tab of its own. */
export function RepairButton({ name, isWholeList, ...request }: Props): VNode {
  const active = useActiveTab().value;
  const tabId =
    active && 'url' in active && pageOf(active.url) === pageOf(request.url) ? active.id : undefined;
  async function repair(): Promise<RepairOutcome> {
    if (isWholeList || tabId === undefined) await allowList(request.url);
    return ask('repair', { ...request, tabId });
  }
  return (
    <Button
      small
      onClick={() => navigate('repair', { name, definition: request.definition, work: repair() })}
    >
      Repair
    </Button>
  );
}
