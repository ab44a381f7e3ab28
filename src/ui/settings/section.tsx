import type { ComponentChildren, VNode } from 'preact';

export function SettingsSection({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <section class="stack" aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}
