// Secrets are better not given as arguments, which every user of the machine can read.
import { once } from 'node:events';
import { Writable } from 'node:stream';
import { Refusal } from '../../engine/refusal.ts';
import { say } from './output.ts';

/** A line of standard input. At a terminal the question is shown, and the answer is not. */
export async function askUnseen(question: string): Promise<string> {
  const { createInterface } = await import('node:readline');
  const terminal = process.stdin.isTTY;
  const unseen = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({ input: process.stdin, output: unseen, terminal });
  if (terminal) say(`${question} It will not be shown.`);
  const [line = ''] = (await Promise.race([once(lines, 'line'), once(lines, 'close')])) as string[];
  lines.close();
  return line;
}

/** Reads a document, and asks for its password if it needs one that was not given. */
export async function withPassword<T>(
  given: string | undefined,
  read: (password?: string) => Promise<T>,
): Promise<T> {
  try {
    return await read(given);
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== 'password_needed') throw error;
    if (!process.stdin.isTTY)
      throw new Refusal(error.code, `${error.reason} Set FACTPIN_PASSWORD.`, error.place);
    return read(await askUnseen(`${error.message}\nType the password, and press Enter.`));
  }
}
