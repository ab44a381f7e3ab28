import { z } from 'zod';
import { Refusal } from '../../engine/refusal.ts';
import { readPairingCode, type Pairing } from '../../protocol/app.ts';
import { inHome, readPrivateFile, writePrivateFile } from './home.ts';

export const WHERE_TO_PAIR = 'In the Factpin panel, open Settings and choose "Pair a program".';

const FILE = 'pairing.json';
const storedSchema = z.object({ pairingVersion: z.literal(1), code: z.string() });

function pairingOf(code: string): Pairing {
  const pairing = readPairingCode(code);
  if (pairing) return pairing;
  throw new Refusal('bad_pairing_code', `This is not a whole pairing code. ${WHERE_TO_PAIR}`);
}

/** Returns the file's path. */
export async function savePairing(code: string): Promise<string> {
  pairingOf(code);
  await writePrivateFile(inHome(FILE), { pairingVersion: 1, code: code.trim() });
  return inHome(FILE);
}

/** The pairing of this code, else the saved one. */
export async function loadPairing(code?: string): Promise<Pairing> {
  code ??= (await readPrivateFile(inHome(FILE), storedSchema, 'Run "factpin pair" again.'))?.code;
  if (code !== undefined) return pairingOf(code);
  throw new Refusal(
    'not_paired',
    `No browser is paired. ${WHERE_TO_PAIR} Then run "factpin pair". Or use a headless browser with --headless.`,
  );
}
