import type { VNode } from 'preact';
import { Button } from '../kit/button.tsx';
import { navigate } from '../kit/navigation.ts';
import { SettingsSection } from './section.tsx';

export function BundlesSection(): VNode {
  return (
    <SettingsSection title="Evidence bundles">
      <p class="muted small">Make one from a run’s export menu. Check here one that you were given.</p>
      <div class="line">
        <Button icon="check" onClick={() => navigate('checkBundle')}>
          Check a bundle
        </Button>
      </div>
    </SettingsSection>
  );
}
