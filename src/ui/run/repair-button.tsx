import type { VNode } from 'preact';
import type { RepairOutcome, RepairRequest } from '../../protocol/history.ts';
import { ask } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { navigate } from '../kit/navigation.ts';
import { allowList } from '../kit/start-crawl.ts';
import { useTabAt } from '../kit/active-tab.ts';

interface Props extends Omit<RepairRequest, 'tabId'> {
  name: string;
  isWholeList: boolean;
}

/** The repair is tried in the user's tab if that shows the page, and otherwise in a tab of its own. */
export function RepairButton({ name, isWholeList, ...request }: Props): VNode {
  const tabId = useTabAt(request.url)?.id;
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
