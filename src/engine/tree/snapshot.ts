/**
 * A snapshot is a saved page or file: a node tree flattened in document order. It is not HTML text, because
 * a page built by scripts does not survive being parsed again. Every reader (the live page, HTML, XML, PDF,
 * Office) writes this one shape, and it is what is stored.
 */
import { LIMITS, overLimit } from '../limits.ts';
import type { DataView } from './data-view.ts';

export const Flag = {
  /** The element's own text is not shown. Set on each such element, since a child may be shown again. */
  hidden: 1,
  /** Its edges separate words. */
  block: 2,
  /** Its children are those of its shadow root, as rendered: slots hold what is assigned to them. */
  shadowHost: 4,
  /** Its one child is the root element of the frame's document. */
  frame: 8,
  svg: 16,
  mathml: 32,
  /** A style sheet raises its digits above those before them, or strikes its price through. */
  raised: 64,
  struck: 128,
} as const;

/** `end` is the position after the last descendant. Attributes alternate names and values. */
export type SnapshotElement = [name: string, flags: number, end: number, ...attributes: string[]];

/** A string is a text node. Comments and processing instructions are left out. */
export type SnapshotNode = SnapshotElement | string;

/** In points, with the origin at the bottom left of the page as it is shown. In an image: pixels from the top left. */
export interface Box {
  x0: number;
  y0: number;
  x1: number;
  y1: number;
}

export const DOCUMENT_KINDS = [
  'html',
  'xml',
  'pdf',
  'docx',
  'xlsx',
  'pptx',
  'xls',
  'ods',
  'csv',
  'json',
] as const;

export type DocumentKind = (typeof DOCUMENT_KINDS)[number];

/**
 * How far a grid was scrolled through.
 * - `whole`: to the end of the room that it keeps for rows, or to the last row that it states.
 * - `unproven`: it loaded more as it was scrolled, and then stopped doing so. Or some rows stayed blank.
 * - `goes_on`: the next snapshot has the rows that follow.
 * - `stopped`: rows that it has room for were not drawn.
 */
export type SweepEnd = 'whole' | 'unproven' | 'goes_on' | 'stopped';

/** A list of a live page that was measured, because its markup does not say how it reads. All numbers are positions. */
export interface DrawnGrid {
  position: number;
  /** For each row of the header, its cell in each column, or -1. */
  header: number[][];
  /** From the top down: the row's element and then, if the list has columns, its cell in each of them, or -1. */
  rows: number[][];
  /** About how many further rows it keeps room for. */
  undrawnRows?: number;
  undrawnColumns?: true;
  /** It draws a scroll bar itself, which shows more rows than there are, and has no box that could be scrolled. */
  hasOwnScrollBar?: true;
  /** Its rows were gathered from several views. With `isLater`, they follow those of the snapshot before. */
  sweep?: { end: SweepEnd; isLater?: true };
}
export type ImageType = 'image/png' | 'image/jpeg' | 'image/tiff';

/**
 * The standing of text that was recognised in a picture. It is `unsure` if there is a reason to think it misread, and
 * `confirmed` or `corrected` by the user. A run marks an amount as `proved` when a statement's balances bear it out.
 * Of several words, the one that is latest in this list speaks for all.
 */
export const RECOGNITIONS = ['proved', 'confirmed', 'likely', 'corrected', 'unsure'] as const;
export type Recognition = (typeof RECOGNITIONS)[number];

export interface Snapshot {
  snapshotVersion: 1;
  kind: DocumentKind;
  url: string;
  /** Some bytes were not valid in the file's encoding, and stand in its text as U+FFFD. */
  hasStrayBytes?: boolean;
  /** A fetched page that links to style sheets, which may hide some of its text. */
  hasUnreadStyles?: boolean;
  /** XML only. */
  hasDoctype?: boolean;
  /** Position 0 is the root element. */
  nodes: SnapshotNode[];
  /** The present value of form controls, by position. */
  values: [position: number, value: string][];
  /** Each frame's address, and whether we were allowed to read it. */
  frames: { position: number; url: string; read: boolean }[];
  /** The file ended before its markup did. */
  isCutOff?: boolean;
  grids?: DrawnGrid[];
  /** Its nodes are records of a response that the page at `url` fetched. */
  data?: DataView;
  /** With a run's first data view: the page as it drew its first rows, which a repair goes by. No value cites it. */
  drawn?: Snapshot;
  /** How many rows of a growing list are empty and hidden here, because an earlier snapshot of the run has them. */
  omittedRows?: number;
  /** PDF only: where each text node is printed. */
  boxes?: [
    position: number,
    page: number,
    x0: number,
    y0: number,
    x1: number,
    y1: number,
    recognition?: Recognition,
  ][];
  /** The document is a picture file, read as a scanned PDF. */
  imageType?: ImageType;
  /** Each time that the user confirmed or corrected recognised words, from the first of them. */
  corrections?: { position: number; was: string; now: string; at: string }[];
}

/** Builds a snapshot from a walk in document order, and holds it to the limits. */
export class SnapshotWriter {
  readonly snapshot: Snapshot;
  readonly #open: SnapshotElement[] = [];

  constructor(kind: DocumentKind, url: string) {
    this.snapshot = { snapshotVersion: 1, kind, url, nodes: [], values: [], frames: [] };
  }

  /** Returns the element's position. */
  open(name: string, flags = 0, attributes: readonly string[] = []): number {
    // Spreading would leave each of these lists with spare room.
    const head: SnapshotElement = [name, flags, 0];
    return this.openElement(attributes.length ? (head.concat(attributes) as SnapshotElement) : head);
  }

  /** As `open`, for an element that is made already. Its end is set when it is closed. */
  openElement(element: SnapshotElement): number {
    if (this.#open.push(element) > LIMITS.documentLevels) throw overLimit('documentLevels');
    return this.#add(element);
  }

  /** Returns the text node's position. */
  text(text: string): number {
    return this.#add(text);
  }

  close(): void {
    this.#open.pop()![2] = this.snapshot.nodes.length;
  }

  #add(node: SnapshotNode): number {
    const count = this.snapshot.nodes.push(node);
    if (count > LIMITS.documentNodes) throw overLimit('documentNodes');
    return count - 1;
  }
}
