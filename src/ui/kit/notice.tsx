import type { ComponentChildren, VNode } from 'preact';

import { Button } from './button.tsx';
import { Icon, type IconName } from './icon.tsx';
import { messageOf } from '../../engine/refusal.ts';

export type Tone = 'info' | 'good' | 'warn' | 'bad';

const ICONS: Record<Tone, IconName> = { info: 'info', good: 'check', warn: 'alert', bad: 'alert' };

interface Props {
  tone: Tone;
  title: string;
  children?: ComponentChildren;
  /** Buttons for the next step. */
  actions?: ComponentChildren;
  onDismiss?: () => void;
}

/** A message that stays until its cause is gone. */
export function Notice({ tone, title, children, actions, onDismiss }: Props): VNode {
  return (
    <div class="notice" data-tone={tone} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon name={ICONS[tone]} />
      <div class="grow">
        <strong>{title}</strong>
        <div>{children}</div>
        {actions && <div class="line">{actions}</div>}
      </div>
      {onDismiss && <Button kind="quiet" small icon="close" label="Dismiss" onClick={onDismiss} />}
    </div>
  );
}

/** The error of a `useLoaded` or a `useTask`, or nothing while there is none. */
export function Failed({ error, ...notice }: Omit<Props, 'tone'> & { error: unknown }): VNode | null {
  if (error === undefined) return null;
  return (
    <Notice tone="bad" {...notice}>
      {messageOf(error)}
    </Notice>
  );
}
