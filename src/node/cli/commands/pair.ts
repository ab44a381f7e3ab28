import { Command } from 'commander';
import { refusalOf } from '../../../model/result.ts';
import { Bridge } from '../../client/bridge.ts';
import { loadPairing, savePairing, WHERE_TO_PAIR } from '../../client/pairing.ts';
import { say } from '../output.ts';
import { askUnseen } from '../secrets.ts';

export const pairCommand = new Command('pair')
  .description('pair with your own browser, by the code from its Settings on standard input')
  .action(async () => {
    const code = await askUnseen(`${WHERE_TO_PAIR}\nPaste the code here, and press Enter.`);
    const bridge = new Bridge(() => loadPairing(code));
    const connected = await bridge.connect().finally(() => bridge.close());
    if (!connected.ok) throw refusalOf(connected.problem);
    say(`Paired. The code is kept in ${await savePairing(code)}. Allow your sites in Factpin's Settings.`);
  });
