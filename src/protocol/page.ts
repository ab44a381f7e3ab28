// What the service worker and the content script of one frame say to each other.
import type { Action } from '../engine/run/actions.ts';

/** A frame whose document is out of its parent's reach, and needs a content script of its own. */
export interface RemoteFrame {
  position: number;
  address: string;
  url: string;
}

/** The snapshot of one frame, with the frames of its own origin. */
export interface FrameSnapshot {
  /** Names the content script's instance, and so the document. */
  documentId: string;
  /** Requests that name positions name their reading too, so that a later one is never mistaken for it. */
  serial: number;
  url: string;
  json: Blob;
  /** The serial of the snapshot that was read ahead, if that is this one or has the very same JSON. */
  aheadSerial?: number;
  /** The status of the document itself. */
  status?: number;
  /** The requests of scripts that were turned down and not answered since, the latest last. Needs `watch`. */
  refused?: [hostAndPath: string, status: number][];
  remoteFrames: RemoteFrame[];
  /** The position of a grid that has not drawn all its columns. */
  narrowedGrid?: number;
}

export type SnapshotRef = Pick<FrameSnapshot, 'documentId' | 'serial'>;

/** A part of a text node in UTF-16 units, or a whole element. */
export interface Mark {
  position: number;
  span?: [start: number, end: number];
  /** With `span`: the node's whole text, which the page must still have. */
  text?: string;
}

/** What one frame is doing. */
export interface PageActivity {
  /** It is loading, or has a request or a short timer open, or had one a moment ago. */
  isWorking: boolean;
  /** Its content has kept still for the time that was asked for, and nothing in it says that it is busy. */
  isStill: boolean;
  stillMs: number;
  /** It was judged by `idleMs`. */
  isEarly?: boolean;
}

/**
 * - `drawn`: the list shows other text, and the page has nothing under way.
 * - `left`: the page is being replaced.
 * - `waiting`: neither has happened yet, so the page must settle.
 * - `missed`: the control had left the page, and nothing was done.
 */
export type Turned = 'drawn' | 'left' | 'waiting' | 'missed';

/** `late`: it had to be waited for beyond settling. */
export type Effect = 'prompt' | 'late' | 'none';

/**
 * - `drawn`: the list shows other text, and the page has nothing under way.
 * - `busy`: it has moved, and the page must settle.
 * - `lost`: this document does not know the list.
 */
export type Scrolled = 'drawn' | 'busy' | 'end' | 'hidden' | 'lost';

/** How long a page that was read ahead is kept for the capture that may follow. */
export const READ_AHEAD_MS = 30_000;

export interface Reading {
  /** The step of a sweep whose rows are wanted. */
  swept?: string;
  /** Leaves out the rows that the job has stored. */
  isAbridged?: boolean;
  /** Nobody has asked for a capture yet. The page keeps the snapshot, to tell whether its next one is the same. */
  isAhead?: boolean;
  /** A file that the tab shows is not fetched. */
  isPageOnly?: boolean;
}

export interface SweepRequest {
  step: string;
  /** Where the grid stood in the last snapshot. */
  position: number;
  /** The most rows to gather. With 0, those that are drawn are read with all their columns. */
  rows: number;
  /** Takes the rows that follow those of the last sweep. */
  goOn: boolean;
  /** For a look at some rows: the share of the way down at which they begin. */
  from?: number;
  mayGrow: boolean;
  watchesUser: boolean;
  /** The longest wait for rows. */
  waitMs: number;
  timeoutMs: number;
  /** The registrable domain of the tab's page. */
  site?: string;
}

/** `working`: ask again. `lost`: the grid has left the page. */
export type Swept = 'done' | 'working' | 'hidden' | 'lost';

export interface PageCalls {
  /**
   * `address` is the frame's place among the tab's frames, and `steps` are the actions applied here. `used` says
   * that a person or an action has done something in the document.
   */
  describe(request: object): {
    documentId: string;
    url: string;
    address: string;
    steps: string[];
    used: boolean;
  };
  /** With `hold`, the live nodes are kept for one `act` or `highlight`. */
  read(request: { hold: boolean } & Reading): FrameSnapshot;
  /** Applies a step at most once. False means that the element left the page, and nothing was done. */
  act(request: { step: string; reading: SnapshotRef; position: number; action: Action }): boolean;
  /** Starts or ends noting the page's changes and requests. The three calls below need it on. `isProbed`: the document has the probe, and no frame that might lack it. */
  watch(request: { on: boolean }): { isProbed: boolean };
  /**
   * Answers as soon as the frame is still and, unless it `ignoresWork`, has nothing under way. A hidden one answers at
   * once, since its timers are held back and the caller's are not. The caller has waited for `waitedMs` already.
   */
  settle(request: {
    quietMs: number;
    waitedMs: number;
    timeoutMs: number;
    ignoresWork: boolean;
    /** Stands in for `quietMs` while the probe says that the page is idle. */
    idleMs?: number;
  }): PageActivity;
  /** Clicks a pager's control at most once for a step, and watches the list. */
  turnPage(request: {
    step: string;
    snapshot: SnapshotRef;
    target: number;
    list?: number;
    option?: string;
    stored?: number[];
  }): Turned;
  /** For a page that has settled after an action: waits while its answer may be yet to come. */
  awaitEffect(request: { timeoutMs: number }): Effect;
  /** Answers once the page differs from its last reading, or when the time is up. */
  awaitChange(request: { timeoutMs: number }): void;
  /** False means that the nodes changed since the reading, and nothing was lit. */
  highlight(request: { reading: SnapshotRef; marks: Mark[] }): boolean;
  /** Takes the highlight away, and lets go of held nodes. */
  release(request: object): void;
  record(request: { on: boolean }): void;
  /** Scrolls at most once for a step. With `rewind`, back to the head of the list. */
  scroll(request: {
    step: string;
    list: { snapshot: SnapshotRef; position: number };
    rewind: boolean;
    stored?: number[];
  }): Scrolled;
  /** Scrolls through a grid at most once for a step, and puts it back. */
  sweep(request: SweepRequest): Swept;
  awaitVisible(request: { timeoutMs: number }): boolean;
}

/** A frame just before the user clicked the control at `position`. */
export interface EarlierPage {
  json: string;
  position: number;
}

/** The control that the user has pressed or filled in, and its page at that moment. */
export interface UserStep extends EarlierPage {
  enter?: boolean;
  /** The page sent something other than a GET before the step was over. */
  wrote?: boolean;
}

export interface RecorderCalls {
  userStepped(request: UserStep): void;
  /** The page has sent something other than a GET. */
  pageWrote(request: object): void;
  /** A capture is reading the page at this moment, which gives its rows their place among the steps. */
  pageRead(request: object): void;
  userActed(request: object): void;
  /** The user has used a control of a page that a job is watching. */
  userInterfered(request: object): void;
  /** The user is about to act again before the last state was captured, so the page sends it unasked. */
  keepReading(request: FrameSnapshot): void;
}

export interface ProbedData {
  /** The latest answers in JSON, the oldest first. */
  kept: { id: number; url: string; method: string; body: string }[];
  /** A GET with the headers of the page's latest one to that origin. */
  get: (url: string, init: RequestInit) => Promise<Response>;
}

/** DOM events between the content script and the probe in the page's own world. A page can forge them. */
export const PROBE_EVENTS = {
  started: 'factpin:started',
  ended: 'factpin:ended',
  /** Around what may or may not bring rows: a long timer, or a message sent over a WebSocket. */
  expected: 'factpin:expected',
  arrived: 'factpin:arrived',
  /** Its detail is a status, `REDIRECTED` or `UNANSWERED`, then a space and the address that was asked for. */
  answered: 'factpin:answered',
  /** The page has sent a request that is no GET, and so may have changed something on its site. */
  wrote: 'factpin:wrote',
  click: 'factpin:click',
  /** A new watcher is listening. */
  watching: 'factpin:watching',
  /** Stands in for a frame, which a hidden tab does not get. */
  tick: 'factpin:tick',
  /** The probe cancels it if the page's scripts have no timer, socket or the like that could soon change it. */
  idle: 'factpin:idle',
  /** Sent within the page's own world. The probe fills its detail with `ProbedData`. */
  data: 'factpin:data',
  ping: 'factpin:ping',
  remove: 'factpin:remove',
} as const;
