// The data of the calls that are made while a definition is being written.
import type { Action } from '../engine/run/actions.ts';
import type { FactpinDefinition } from '../engine/formats/factpin/schema.ts';
import type { Click, ColumnPick, Meaning } from '../engine/infer/pick/clicks.ts';
import type { Question, Suggestion } from '../engine/infer/suggest.ts';

export interface Guess extends Pick<Suggestion, 'definition' | 'label' | 'questions'> {
  /** What it is previewed on, where that is the page's own data and not the page. */
  snapshot?: string;
}

/** A response that a page has fetched. */
export interface PageAnswer {
  url: string;
  body: Blob;
}

export interface Guesses {
  snapshot: string;
  /** The best first. */
  guesses: Guess[];
  /** A name and an address, for a definition that is begun by picking. */
  blank: FactpinDefinition;
  unreadFrames: string[];
  /** The page has a sign-in form or a challenge. */
  hasAuthPrompt?: boolean;
  /** The user's last click, if that is what brought the best guess's rows. */
  step?: Action;
}

/** `Node` names an element: by its mark in the panel, and by its position in the engine. */
export interface ColumnRequest<Node> {
  /** The definition as it stands. */
  text: string;
  /** The column that was picked last, which a click may refine. */
  current?: ColumnPick<Node>;
  /** Without it, the current column is only worked out and outlined again. */
  click?: Click<Node>;
}

export interface PickedColumn<Node> {
  pick: ColumnPick<Node>;
  meaning: Meaning;
  definition: FactpinDefinition;
  id: string;
  matchCount: number;
  questions: Question[];
  positional: boolean;
  hasLink: boolean;
}

export interface SaveRequest {
  text: string;
  /** Serves where the definition does not name itself. */
  name: string;
  /** The `parser_id` that this is a new version of. Left out, it is a new definition. */
  successorOf?: string;
}

/** A node of a tab's reading: the frame's index there, and the position in that frame. */
export type NodeAddress = [frame: number, position: number];
