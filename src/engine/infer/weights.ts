// The weights and thresholds of inference. The costs of selectors are in `page-index/anchors.ts`.

/** A list's score is the product of these. */
export const LIST = {
  /** Below 1, so that a long menu does not win by length; above `textPower`, so that cards beat their rows. */
  countPower: 0.75,
  /** Past this, each further item counts for much less. */
  manyItems: 60,
  /** Two or three like blocks are more often a layout than a list. */
  fewItems: [0, 0, 0.3, 0.7, 0.9],
  /** Of the text that differs between items, up to `mostLength`: a teaser is no better for being longer. */
  textPower: 0.5,
  mostLength: 260,
  /** By the number of parts that most items have and that differ between them. A menu entry has one. */
  parts: [0.03, 0.12, 0.45, 0.75, 0.9, 1],
  /** Shorter parts count for less: the weeks of a calendar have seven. */
  partLength: 5,
  /** A lone link with this many letters is a headline and no menu entry, and counts as two parts. */
  headlineLength: 30,
  /** A shorter one is a menu entry, or with a count a filter, whether or not the page marks it as one. */
  menuEntry: 0.3,
  /** On the share of text that stands in such parts: page sections have little in common. */
  regularityPower: 1,
  region: { main: 1.3, plain: 1, aside: 0.12, boilerplate: 0.04 },
  /** Each for a list whose every item has one. */
  link: 2.2,
  heading: 1.25,
  image: 1.25,
  figure: 1.4,
  /** For a link, an image and a figure together. */
  card: 1.25,
  /** The rows of a table with a header, with or without links. */
  tableRow: 4.5,
  /** A table without a header counts as one with, if this share of its rows have a date. */
  datedShare: 0.8,
  /** Each item is a heap of short links, as in a menu that nothing marks as one. */
  linkHeap: 0.08,
  /** Content comes after the page's main heading. */
  beforeHeading: 0.5,
  /** For a list that starts within `nearLength` of it. */
  underHeading: 1.3,
  nearLength: 150,
  /** Every item stands twice, once for small screens and once for large. */
  doubled: 0.15,
  /** What a page is about comes first: the weight of a list after one that has `rivalShare` of its score. */
  afterRival: 0.55,
  rivalShare: 0.35,
  /** Running text has paragraphs, not records. */
  paragraph: 0.2,
  /** The items are parts of the items of another good list, as the features in each card. */
  part: 0.25,
  /** The items only bundle those of another good list, as the rows of a grid. */
  bundle: 0.3,
  /** A list that holds all the items of another needs only this share of its score to take its place. */
  larger: 0.5,
  /** Breaks the tie between a card and its wrapper. */
  named: 1.1,
} as const;

/** Headings and cards above the rows. */
export const GROUPS = {
  /** A heading has at most this many letters, in this many texts. */
  headingLength: 120,
  headingTexts: 6,
  /** How many short elements before a row are tried as its heading. */
  headingsTried: 3,
  /** How far above the rows a group is looked for. */
  levels: 12,
  /** The same for the one heading of a page, which must be a date of fewer than so many letters. */
  loneLevels: 3,
  dayLength: 30,
  /** A card with this many values of its own is a record, even without a number. */
  cardValues: 3,
  /** The rows inside cards hold this share of the text; without amounts or pictures, the larger one. */
  innerShare: 0.25,
  sectionShare: 0.8,
  /** They have this many parts that differ, and this share of their text stands in parts that most have. */
  innerParts: 1.6,
  innerRegularity: 0.6,
  /** The share of the cards that hold any. */
  cardsWithItems: 0.3,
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
  /** How many of them may be without a name. */
  mostUnnamed: 2,
  /** A cell gives several columns if this share of the filled cells have several things. */
  inMostCells: 0.8,
  /** A label has at most this many letters. */
  labelLength: 30,
} as const;

/** How much an element must resemble the items of a list to be one. */
export const LIKENESS = {
  /** A sibling with another name has texts in this share of the kinds of element in which most items have them. */
  marked: 0.75,
  /** And this share of its own texts stand in those. */
  ownKinds: 0.5,
} as const;
