/**
 * What a program asks of a browser; see docs/guide/automation.md. The program listens on loopback, and the extension
 * connects to it, since an extension cannot listen.
 *
 *   program ── ToBrowser ──▶ service worker ── a Command, in a tab of its own
 *           ◀─ ToProgram ───
 */
import type { Pace } from '../engine/job/requests/retry.ts';
import type { Progress } from '../engine/job/job.ts';
import type { Identity } from '../engine/plan/batch.ts';
import type { GivenInputs } from '../engine/run/for-each.ts';
import type { Drift, Run } from '../engine/run/run.ts';
import type { Command, CommandResult, ParserRequest } from './command.ts';
import type { Problem, Result } from '../model/result.ts';

/** A command with an address in place of a tab. */
export interface AppCommand extends Omit<Command, 'tabId' | 'snapshot' | 'parsers' | 'app'> {
  url: string;
  parsers: Omit<ParserRequest, 'append' | 'unattended'>[];
  /** In place of `parsers`: reads the page's main list as the panel would suggest it, under the output key `rows`. */
  suggest?: boolean;
  /** For a definition that leads beyond its first page. */
  pace?: Partial<Pace>;
  /** Addresses or search terms to read one after another, in place of the definition's own. */
  inputs?: GivenInputs;
  /** Hosts that its links may lead to, besides those that it names. They must be among the program's sites. */
  allowHosts?: string[];
  /** Asks for the saved pages too: the JSON text of each, by its batch's `sourceVersion`. */
  snapshots?: boolean;
  /** Leaves the sign-in tokens in the run's addresses, for a program that opens them. `snapshots` does so too. */
  keepTokens?: boolean;
}

export type AppCapture = Identity &
  (
    | {
        ok: true;
        complete: boolean;
        run: Run;
        /** The body that gave the run, where the browser has suggested it or has settled a provisional one. */
        definition?: unknown;
        drift?: Drift[];
        outcome?: unknown;
        snapshots?: Record<string, string>;
      }
    | { ok: false; problem: Problem }
  );

export interface AppResult extends Omit<CommandResult, '_capture'> {
  /** By `output_key`. */
  _capture: Record<string, AppCapture>;
}

/** `call` numbers a `run` on its connection. */
export type ToBrowser =
  | { type: 'run'; call: number; command: AppCommand }
  /** Ends the run with what it has gathered. */
  | { type: 'stop'; call: number }
  /** Deletes what the command stored, for a browser that nobody looks at. */
  | { type: 'forget'; call: number; id: string };

export type ToProgram =
  | { type: 'result'; call: number; result: Result<AppResult | null> }
  | { type: 'progress'; call: number; progress: Progress };

/** WebSocket close codes. */
export const CLOSED = { wrongSecret: 4001, cutOff: 4002, otherVersion: 4003 } as const;

export interface Pairing {
  port: number;
  extensionId: string;
  /** 128 bits, in hexadecimal. */
  secret: string;
}

export function pairingCode({ port, extensionId, secret }: Pairing): string {
  return `factpin-${port}-${extensionId}-${secret}`;
}

export function readPairingCode(code: string): Pairing | undefined {
  // A terminal or a chat may have broken the line.
  const parts = /^factpin-(\d{1,5})-([a-p]{32})-([\da-f]{32})$/.exec(code.replace(/\s/g, '').toLowerCase());
  const port = Number(parts?.[1]);
  return parts && port > 0 && port < 65_536 ? { port, extensionId: parts[2]!, secret: parts[3]! } : undefined;
}
