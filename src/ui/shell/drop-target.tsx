import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Icon } from '../kit/icon.tsx';
import { openDropped } from '../documents/open-files.ts';

/** Takes files that are dropped anywhere on the panel. Left to itself, the browser would open them in a tab. */
export function DropTarget(): VNode | null {
  const [over, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const on = (type: 'dragover' | 'dragleave' | 'drop', handle: (event: DragEvent) => void): void =>
      addEventListener(
        type,
        (event) => {
          if (event.defaultPrevented || !event.dataTransfer?.types.includes('Files')) return;
          event.preventDefault();
          handle(event);
        },
        { signal: listening.signal },
      );
    on('dragover', () => setOver(true));
    on('dragleave', ({ relatedTarget }) => setOver(relatedTarget !== null));
    on('drop', ({ dataTransfer }) => {
      setOver(false);
      openDropped(dataTransfer!);
    });
    return () => listening.abort();
  }, []);
  if (!over) return null;
  return (
    <p class="drop-target">
      <Icon name="file" /> Drop it to open it
    </p>
  );
}
