import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { Shared } from './hooks.ts';

const SHOWN_MS = 4000;
const latest = new Shared<{ text: string } | undefined>(undefined);

/** Confirms, briefly, something that leaves no other trace on the screen. Failures go in a `Notice`. */
export function toast(text: string): void {
  latest.set({ text });
}

export function Toasts(): VNode {
  const message = latest.use();
  useEffect(() => {
    if (!message) return;
    const hide = (): void => latest.set(undefined);
    const timer = setTimeout(hide, SHOWN_MS);
    addEventListener('pointerdown', hide);
    return () => {
      clearTimeout(timer);
      removeEventListener('pointerdown', hide);
    };
  }, [message]);
  return <div role="status">{message && <p class="toast">{message.text}</p>}</div>;
}
