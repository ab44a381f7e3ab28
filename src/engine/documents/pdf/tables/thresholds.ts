/** Every measure that table finding goes by. Text is measured in ems, so that the size of the print is no matter. */

/** In points, since the weight of a line does not follow the size of the text. */
export const RULE = {
  /** A filled rectangle up to this thick is a line. */
  thickness: 3,
  /** Parallel lines this close are one, as the two strokes of a double border are. */
  snap: 2.5,
  /** Pieces with a break up to this long are one line: dashes, or borders drawn cell by cell. */
  gap: 2.5,
  /** Lines that come this close to each other meet. */
  reach: 3,
  /** No text fits between lines this close, so they are one edge of a lattice. */
  edge: 4,
  /** Anything shorter is a dot or a tick. */
  length: 5,
  /** How far from the edge of a fill the colour beside it is looked at. */
  probe: 0.3,
  /** The share of a cell's side that a line must cover to close it. */
  cover: 0.6,
  /** The share of a table's width that a line must cover to run across the table. */
  across: 0.8,
  /** How far inside the table's left edge such a line may start. */
  inset: 12,
};

/** Gaps between words on a line, in ems. */
export const GAP = {
  /** Wider than the spaces of justified text. */
  cell: 0.8,
  /** Enough where no space character is drawn, or between two numbers: wider than a space in thousands. */
  tight: 0.42,
  /** Enough after the date that begins a line, where no space character is drawn. */
  afterDate: 0.2,
  /** In spaces, for a font of fixed width, whose one space is already 0.6 em. */
  typed: 1.6,
  /** How far a bullet or a currency sign may stand from what it belongs to. */
  marker: 4,
  /** Justified prose never spreads its words this far. */
  justified: 2,
};

/** Space between lines, in ems. */
export const LEADING = {
  /** No wrapped line stands further below the line before it. */
  wrapped: 0.75,
  /** A line that stands this much closer than rows do is a wrapped line. */
  closer: 0.17,
  /** Lines that overlap by this much hold cells that are centred on each other. */
  staggered: 0.15,
  /** How far the box of a line may reach over the rule above it. */
  overhang: 0.25,
  /** After this much space a line must match the columns above it to belong to their table. */
  blank: 1.4,
  /** After this much the table has ended. */
  end: 4,
};

export const COLUMN = {
  /** In ems. Edges or centres this close are aligned. */
  aligned: 0.3,
  /** A gap parts two columns if the text across it is at most this share of the text in the emptier one. */
  crossing: 0.34,
  /** The share of a column's cells that must be values for it to be a column of values. */
  values: 0.6,
  /** The share of a line's phrases that must be aligned for it to match a table. */
  matching: 0.6,
  /** In ems. Values that stray further from their column's line are the labels of bars. */
  ragged: 0.8,
  /** In ems. An empty column that is narrower is a gutter. */
  leastWidth: 2.5,
  /** In ems: how far a name may stand off what it names, and off the name that it is stacked on. */
  offset: 2,
  stacked: 0.5,
};

export const TABLE = {
  /** The most lines in a header, and the most lines between two rows that have several cells. */
  headerLines: 8,
  loneLines: 8,
  /** A lone phrase over this share of the table's width, across its columns, is a sentence. */
  sentence: 0.55,
  /** The most lines of such sentences between two rows. After more, what follows is another part. */
  sentences: 2,
  /** This many records between two rules show that the rows are not ruled one by one. */
  unruledRecords: 3,
  /** A grid with text in a smaller share of its cells is a chart or a drawing. */
  filled: 0.3,
  /** This many curves or sloping lines among the text make it the labels of a chart. */
  figures: 4,
  /** Columns that average more words a line than this are prose side by side. */
  proseWords: 5,
  /** The share of rows that makes a habit of the table, leaving room for headings and totals. */
  nearlyAll: 0.8,
  /** In ems: how far to the left of its boxes the labels of a table are looked for. */
  labelWidth: 25,
  /** Text below the last row that is smaller than this share of its size is a footnote. */
  smallPrint: 0.7,
};
