// A command is the one way to have a tab read; see docs/reference/programs.md.
import type { Pace } from '../engine/job/requests/retry.ts';
import type { Action } from '../engine/run/actions.ts';
import type { Identity } from '../engine/plan/batch.ts';
import type { GivenInputs } from '../engine/run/for-each.ts';
import type { JoinMode } from '../engine/run/join/join.ts';
import type { Drift } from '../engine/run/run.ts';
import { refusalOf, type Problem } from '../model/result.ts';

export interface ParserRequest extends Identity {
  output_key: string;
  /** A required definition that is missing stops the command before the page is touched. */
  required: boolean;
  /** The hash of the body that the sender means. A cache that has another under this identity is a conflict. */
  hash?: string;
  /** Nobody is watching, so a sign-in form in place of the rows is a failure, and no empty run is stored. */
  unattended?: boolean;
  /**
   * Adds the batch to this run, making it if need be. A `visit` that brings no new rows stores nothing.
   * Left out, the batch is a run of its own.
   */
  append?: { runId: string; join: JoinMode };
}

export interface DeliveredDefinition extends Identity {
  definition: unknown;
}

export interface Command {
  /** Chosen by the sender. Sending the same id again gives the stored result, and touches nothing. */
  id: string;
  /** With a `snapshot`, it only says where the result is shown, and may be `NO_TAB`. */
  tabId: number;
  /** A stored snapshot, such as that of an opened file, to read in place of the tab. No action is applied. */
  snapshot?: string;
  /** Left out, the definitions' own `actions` are applied. `{ type: 'wait' }` reads the page without them. */
  action?: Action;
  parsers: ParserRequest[];
  capture?: { parser_definitions: DeliveredDefinition[] };
  /** Asks for each format's own JSON as `outcome`. The panel reads rows from the store instead. */
  outcomes?: boolean;
  /** Shorter limits than the usual ones, for waiting on the page and for one evaluation. */
  limits?: { waitMs?: number; evaluationMs?: number };
  /** With `NO_TAB`: the address at which a tab is opened for the command. */
  url?: string;
  /** For a program's command: the sites that it may read. */
  app?: { sites: string[]; allowHosts: string[]; pace?: Partial<Pace>; inputs?: GivenInputs };
}

export type Capture = Identity &
  (
    | { ok: true; runId: string; complete: boolean; drift?: Drift[]; outcome?: unknown }
    | { ok: false; problem: Problem }
  );

export interface CommandResult {
  id: string;
  /** The address that the page had when it was read. */
  url: string;
  /** False when the page was still changing or loading as the time ran out. */
  settled: boolean;
  /** By `output_key`. */
  _capture: Record<string, Capture>;
}

/** The one preflight failure after which a sender may try again with the definitions attached. */
export const DEFINITION_MISSING = 'parser_definition_missing';

export const REUSED_ID: Problem = {
  code: 'command_id_reused',
  message: 'Another command was sent with this id.',
  nextStep: 'Give each command an id of its own.',
};

export const NO_TAB = -1;
export const SIGN_IN_NEEDED = 'sign_in_needed';

export const OUTPUT_KEY = 'rows';

/** The command behind the Capture button and the shortcut. Its capture is `_capture[OUTPUT_KEY]`. */
export function captureCommand(tabId: number, { engine, parser_id, version }: Identity): Command {
  const request = { engine, parser_id, version, output_key: OUTPUT_KEY, required: true };
  return { id: crypto.randomUUID(), tabId, parsers: [request] };
}

/** The capture that a `captureCommand` asked for. It throws the problem of one that has failed. */
export function onlyCapture<Each extends { ok: true } | { ok: false; problem: Problem }>({
  _capture,
}: {
  _capture: Record<string, Each>;
}): Extract<Each, { ok: true }> {
  const capture = _capture[OUTPUT_KEY]!;
  if (!capture.ok) throw refusalOf(capture.problem);
  return capture as Extract<Each, { ok: true }>;
}

export function missingDefinition({ parser_id, version }: Identity): Problem {
  const message = `Version ${version} of the definition "${parser_id}" is not in this browser.`;
  return { code: DEFINITION_MISSING, message, nextStep: 'Import it, or attach it to the command.' };
}

export function otherPage(definitionName: string, url: string): Problem {
  const message = `"${definitionName}" is not meant for ${url}.`;
  return {
    code: 'page_mismatch',
    message,
    place: url,
    nextStep: 'Open its page, and check that you are signed in.',
  };
}

export const LEFT_SITE: Problem = {
  code: 'left_site',
  message: 'The tab went to another site, which was not read.',
  nextStep: 'Sign in if you are asked to, and go back to the page.',
};
