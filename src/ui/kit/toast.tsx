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
    const timer = setTimeout(() => latest.set(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [message]);
  return <div role="status">{message && <p class="toast">{message.text}</p>}</div>;
}
