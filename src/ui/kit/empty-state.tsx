import type { ComponentChildren, VNode } from 'preact';
import { Icon, type IconName } from './icon.tsx';

interface Props {
  icon: IconName;
  title: string;
  /** Why there is nothing here, and what to do next. */
  children?: ComponentChildren;
  actions?: ComponentChildren;
}

export function EmptyState({ icon, title, children, actions }: Props): VNode {
  return (
    <div class="empty-state">
      <span class="emblem">
        <Icon name={icon} />
      </span>
      <h2>{title}</h2>
      <p class="muted">{children}</p>
      {actions && <div class="stack">{actions}</div>}
    </div>
  );
}
