import type { ButtonHTMLAttributes, VNode } from 'preact';
import { Icon, type IconName } from './icon.tsx';

export interface ButtonProps extends ButtonHTMLAttributes<HTMLButtonElement> {
  /** A screen has one `primary` button at most. */
  kind?: 'primary' | 'plain' | 'quiet';
  small?: boolean;
  icon?: IconName;
  /** The name and tooltip of a button that has only an icon. */
  label?: string;
  /** Shows a spinner and ignores clicks. Unlike `disabled`, it keeps the keyboard's place. */
  busy?: boolean;
  class?: string;
}

export function Button(props: ButtonProps): VNode {
  const { kind = 'plain', small, icon, label, busy, children, onClick, ...rest } = props;
  const classes = ['button', kind, small && 'compact', !children && 'square', props.class];
  const shown = busy ? 'wait' : icon;
  return (
    <button
      type="button"
      title={label}
      aria-label={label}
      aria-disabled={busy || undefined}
      {...rest}
      class={classes.filter(Boolean).join(' ')}
      onClick={busy ? undefined : onClick}
    >
      {shown && <Icon name={shown} />}
      {children}
    </button>
  );
}
