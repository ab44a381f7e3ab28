// The weights and thresholds of inference. The costs of selectors are in `page-index/anchors.ts`.

/** Headings and cards above the rows. */
export const GROUPS = {
  /** A heading has at most this many letters, in this many texts. */
  headingLength: 120,
  headingTexts: 6,
  /** How many short elements before a row are tried as its heading. */
  headingsTried: 3,
  /** How far above the rows a group is looked for. */
  levels: 12,
} as const;

/** Several values in one element. */
export const PARTS = {
  /** How many of a column's elements are looked at, and the share of them that must have several parts. */
  sampled: 12,
  severalShare: 0.4,
  /** An element with more texts or lines than these, or with longer lines of no steady number, is running text. */
  mostTexts: 60,
  mostLines: 8,
  lineLength: 120,
  /** Words before a colon are a label if this share of the rows have them. */
  labelShare: 0.3,
  /** Where rows have more or fewer lines, a line is a column only if this share of its values are of one kind. */
  oneKind: 0.8,
} as const;

/** Which values become columns. */
export const COLUMNS = {
  /** A value that fewer of the rows have is rare. */
  usualShare: 0.2,
  /** How many rare or unvarying values a list gets as columns. Further ones are listed as not read. */
  mostExtras: 8,
  /** A cell gives several columns if this share of the filled cells have several things. */
  inMostCells: 0.8,
  /** A label has at most this many letters. */
  labelLength: 30,
} as const;
