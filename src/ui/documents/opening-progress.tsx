import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { emit, onEvent, type StoreEvent } from '../../store/events.ts';
import { Button } from '../kit/button.tsx';
import { Waiting } from '../kit/empty-state.tsx';

/** Shown while a file is opened. Most open at once, but a scan takes seconds a page. */
export function OpeningProgress(): VNode {
  const [progress, setProgress] = useState<StoreEvent & { topic: 'recognition' }>();
  useEffect(() => onEvent((event) => event.topic === 'recognition' && setProgress(event)), []);
  if (!progress) return <Waiting title="Reading" />;
  const { url, page, pages } = progress;
  const stop = <Button onClick={() => emit({ topic: 'stopRecognition', url })}>Stop</Button>;
  return (
    <Waiting title="Recognising text" actions={stop}>
      {pages > 1 && `Page ${page} of ${pages}. `}This happens on your device, and takes a few seconds a page.
    </Waiting>
  );
}
