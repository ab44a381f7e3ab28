import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { Command } from 'commander';
import { refusalOf } from '../../model/result.ts';
import { Bridge } from '../client/bridge.ts';
import { loadPairing, savePairing, WHERE_TO_PAIR } from '../client/pairing.ts';
import { say } from './output.ts';

/** The code is no argument, since other processes can read those, and it is not shown as it is pasted. */
async function askForCode(): Promise<string> {
  const terminal = process.stdin.isTTY;
  if (terminal) say(`${WHERE_TO_PAIR}\nPaste the code here, and press Enter. It will not be shown.`);
  const unseen = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({ input: process.stdin, output: unseen, terminal });
  const [line = ''] = (await Promise.race([once(lines, 'line'), once(lines, 'close')])) as string[];
  lines.close();
  return line;
}

export const pairCommand = new Command('pair')
  .description('pair with your own browser, by the code from its Settings on standard input')
  .action(async () => {
    const code = await askForCode();
    const bridge = new Bridge(() => loadPairing(code));
    const connected = await bridge.connect().finally(() => bridge.close());
    if (!connected.ok) throw refusalOf(connected.problem);
    say(`Paired. The code is kept in ${await savePairing(code)}. Allow your sites in Factpin's Settings.`);
  });
