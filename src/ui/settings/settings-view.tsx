import type { VNode } from 'preact';
import { BackupSection } from './backup-section.tsx';
import { BundlesSection } from './bundles-section.tsx';
import { ProgramsSection } from './programs-section.tsx';
import { StorageSection } from './storage-section.tsx';
import './settings.css';

/** Each topic is a `SettingsSection` in a file of its own, and a line here. */
export default function SettingsView({ backup }: { backup?: File }): VNode {
  return (
    <div class="settings">
      <StorageSection />
      <BackupSection dropped={backup} />
      <BundlesSection />
      <ProgramsSection />
    </div>
  );
}
