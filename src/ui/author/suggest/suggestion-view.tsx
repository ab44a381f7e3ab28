import type { VNode } from 'preact';
import { useActiveTab } from '../../kit/active-tab.ts';
import { NoAccess } from '../../tab/idle-views.tsx';
import { Screen } from '../../kit/screen.tsx';
import Suggestion from './suggestion.tsx';
import { pathOf } from '../../../engine/addresses.ts';

/** Another definition for a page that has one. */
export default function SuggestionView(): VNode {
  const tab = useActiveTab().value;
  return (
    <Screen title="New definition">
      {tab &&
        ('url' in tab ? (
          <Suggestion key={`${tab.id} ${pathOf(tab.url)}`} tab={tab} depth={2} />
        ) : (
          <NoAccess tab={tab} />
        ))}
    </Screen>
  );
}
