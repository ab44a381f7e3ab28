import type { VNode } from 'preact';
import { useActiveTab } from '../page/active-tab.ts';
import { NoAccess } from '../page/idle-views.tsx';
import { Screen } from '../shell/screen.tsx';
import Suggestion from './suggestion.tsx';
import { pageOf } from './wording.ts';

/** Another definition for a page that has one. */
export default function SuggestionView(): VNode {
  const tab = useActiveTab().value;
  return (
    <Screen title="New definition">
      {tab &&
        ('url' in tab ? (
          <Suggestion key={`${tab.id} ${pageOf(tab.url)}`} tab={tab} depth={2} />
        ) : (
          <NoAccess tab={tab} />
        ))}
    </Screen>
  );
}
