export const KNOCK_EVERY_MS = 500;
export const OPEN_MS = 10_000;

/** Chrome holds back WebSockets for seconds once some have failed. A plain request is not counted. */
export function isListening(port: number): Promise<boolean> {
  const knock = { mode: 'no-cors', credentials: 'omit', signal: AbortSignal.timeout(OPEN_MS) } as const;
  return fetch(`http://127.0.0.1:${port}/`, knock).then(
    () => true,
    () => false,
  );
}
