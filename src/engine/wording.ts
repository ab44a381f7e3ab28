// How the engine's messages show texts and numbers.

/** A text of any length, cut between characters where it is long. */
export function quoted(text: string): string {
  const shown = /^.{0,60}/su.exec(text)![0];
  return `"${shown}${shown.length < text.length ? '…' : ''}"`;
}

/** The same on every machine, since messages are stored and compared. */
export const figure = (count: number): string => count.toLocaleString('en-US');
