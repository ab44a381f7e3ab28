import type { ComponentProps } from 'preact';
import { Shared } from './hooks.ts';
import type { IconName } from './icon.tsx';

/** The screens by name. `shell/views.ts` fills this in, so that a screen can open another without importing it. */
export interface Views {}

export type ViewName = keyof Views;

type PropsOf<Name extends ViewName> = ComponentProps<Views[Name]>;

export interface Route {
  view: ViewName;
  props?: object;
  /** What had the focus when this was opened, and gets it back. */
  opener?: Element | null;
}

/** The views in the top bar, which has room for four labels and one icon. Others open above a tab. */
export const TABS: { view: ViewName; label: string; icon?: IconName }[] = [
  { view: 'page', label: 'This page' },
  { view: 'library', label: 'Library' },
  { view: 'history', label: 'History' },
  { view: 'schedules', label: 'Schedules' },
  { view: 'settings', label: 'Settings', icon: 'settings' },
];

/** A run in a tab of its own has no other views to go to. */
export const IS_FULL_TAB = location.pathname.endsWith('/run.html');

/** A tab, then the views opened above it. */
export const trail = new Shared<Route[]>([{ view: 'page' }]);

export function navigate<Name extends ViewName>(view: Name, props?: PropsOf<Name> & object): void {
  const isTab = TABS.some((tab) => tab.view === view);
  trail.set(isTab ? [{ view, props }] : [...trail.value, { view, props, opener: document.activeElement }]);
}

export function goBack(): void {
  const { opener } = trail.value.at(-1)!;
  trail.set(trail.value.slice(0, -1));
  requestAnimationFrame(() => opener instanceof HTMLElement && opener.focus());
}
