import type { VNode } from 'preact';
import { StorageSection } from './storage-section.tsx';
import './settings.css';

/** Each topic is a `SettingsSection` in a file of its own, and a line here. */
export default function SettingsView(): VNode {
  return (
    <div class="settings">
      <StorageSection />
    </div>
  );
}
