// Waiting for the browser to draw.
import { pause } from '../protocol/rpc.ts';

/** Sooner than a timer, and not held back in a hidden tab. */
export function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });
}

/** A window that is covered draws no frames, and may say so late. */
const LONGEST_FRAME_MS = 2000;

export const drawnFrame = (): Promise<unknown> =>
  Promise.race([new Promise(requestAnimationFrame), pause(LONGEST_FRAME_MS)]);
