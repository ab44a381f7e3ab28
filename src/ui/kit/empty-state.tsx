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

/** Fills a view while work goes on, and says so to a screen reader. */
export function Waiting({ title, children, actions }: Omit<Props, 'icon'>): VNode {
  return (
    <div class="view" role="status">
      <EmptyState icon="wait" title={title} actions={actions}>
        {children}
      </EmptyState>
    </div>
  );
}
