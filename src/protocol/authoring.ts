// What the panel asks while a definition is being made, and what the engine is asked in turn.
import type { Action } from '../engine/run/actions.ts';
import type { FactpinDefinition } from '../engine/formats/factpin/schema.ts';
import type { ImportNote } from '../engine/formats/compat/sitemap/sitemap.ts';
import type { Click, ColumnPick, Meaning } from '../engine/infer/pick/clicks.ts';
import type { Offers } from '../engine/infer/paging/completeness-hints.ts';
import type { ControlPurpose, PickedControl } from '../engine/infer/pick/pick-control.ts';
import type { Question, Suggestion } from '../engine/infer/suggest.ts';
import type { DefinitionRecord } from '../model/registry.ts';
import type { EarlierPage, Outlines } from './picker.ts';

export type Guess = Pick<Suggestion, 'definition' | 'label' | 'questions'>;

export interface Guesses {
  snapshot: string;
  /** The best first. */
  guesses: Guess[];
  /** A name and an address, for a definition that is begun by picking. */
  blank: FactpinDefinition;
  unreadFrames: string[];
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

export interface AuthoringCalls {
  suggest(request: { tabId: number; before?: EarlierPage }): Guesses;
  /** Injects the script that the panel then connects to; see picker.ts. */
  injectAuthoring(request: { tabId: number; script: 'picker' | 'follower' }): void;
  /** Also outlines the column in the page. */
  pickColumn(request: ColumnRequest<string> & { tabId: number }): {
    snapshot: string;
    column?: PickedColumn<string>;
  };
  pickControl(request: { tabId: number; mark: string; purpose: ControlPurpose }): PickedControl;
  findOffers(request: { text: string; snapshot: string }): Offers;
  /** Fails as saving would for a fault in the text. */
  checkDefinition(request: { text: string }): void;
  /** Runs an unsaved definition on the page as it is, or on a stored snapshot, by a command with this id. */
  captureDraft(request: { id: string; tabId: number; snapshot?: string; text: string }): {
    runId: string;
    complete: boolean;
  };
  /** Starts the whole list of an unsaved definition from this tab, as `startCrawl` does for a saved one. */
  crawlDraft(request: { runId: string; tabId: number; text: string }): void;
  saveDefinition(request: SaveRequest): DefinitionRecord;
  importSitemap(request: { text: string }): { record: DefinitionRecord; notes: ImportNote[] };
}

export const AUTHORING_DEADLINES_MS: Record<keyof AuthoringCalls, number> = {
  suggest: 100_000,
  injectAuthoring: 40_000,
  pickColumn: 100_000,
  pickControl: 100_000,
  findOffers: 70_000,
  checkDefinition: 70_000,
  captureDraft: 600_000,
  crawlDraft: 140_000,
  saveDefinition: 70_000,
  importSitemap: 70_000,
};

/** A node of a tab's reading: the frame's index there, and the position in that frame. */
export type NodeAddress = [frame: number, position: number];

/** `Reading` is the tab's reading that the snapshot was made of. */
export interface AuthoringEngineCalls<Reading> {
  suggest(request: { snapshot: string; before?: EarlierPage }): Guesses;
  pickColumn(request: ColumnRequest<NodeAddress> & { snapshot: string; reading: Reading }): {
    column?: PickedColumn<NodeAddress>;
    outlines: Omit<Outlines, 'closed'>[];
  };
  pickControl(request: {
    snapshot: string;
    reading: Reading;
    place: NodeAddress;
    purpose: ControlPurpose;
  }): PickedControl;
  findOffers(request: { text: string; snapshot: string }): Offers;
  convertSitemap(request: { text: string }): { definition: FactpinDefinition; notes: ImportNote[] };
}
