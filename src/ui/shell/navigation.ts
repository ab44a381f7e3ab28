import type { ComponentProps } from 'preact';
import { Shared } from '../kit/hooks.ts';
import { TABS, type ViewName, type VIEWS } from './views.ts';

type PropsOf<Name extends ViewName> = ComponentProps<(typeof VIEWS)[Name]>;

export interface Place {
  view: ViewName;
  props?: object;
  /** What had the focus when this was opened, and gets it back. */
  opener?: Element | null;
}

/** A run in a tab of its own has no other views to go to. */
export const IS_FULL_TAB = location.pathname.endsWith('/run.html');

/** A tab, then the views opened above it. */
export const trail = new Shared<Place[]>([{ view: 'page' }]);

export function navigate<Name extends ViewName>(view: Name, props?: PropsOf<Name> & object): void {
  const isTab = TABS.some((tab) => tab.view === view);
  trail.set(isTab ? [{ view, props }] : [...trail.value, { view, props, opener: document.activeElement }]);
}

export function goBack(): void {
  const { opener } = trail.value.at(-1)!;
  trail.set(trail.value.slice(0, -1));
  requestAnimationFrame(() => opener instanceof HTMLElement && opener.focus());
}
