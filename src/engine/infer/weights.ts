// The weights and thresholds of inference: which list is meant, what its items and columns are, and which selector is written.

/** A list's score is the product of these factors. */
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
  /** The power for the items past `manyItems`. */
  furtherPower: 0.35,
  /** A place is a part if this share of the items fill it, counts in full above the second, and by the third below it. */
  partFill: 0.4,
  fullPartFill: 0.6,
  partTrust: 0.4,
  /** A heap has this share of its links side by side, this share of its text in them, and links this short. */
  heapListed: 0.7,
  heapLinked: 0.8,
  heapLinkLength: 25,
  /** The share of linked items in a menu or a list of headlines, and the most parts of a menu entry and of a filter. */
  allLinked: 0.8,
  menuParts: 1.5,
  filterParts: 2.2,
  /** The mean lengths below which cells are the days of a calendar, and a header is not a row. */
  cellLength: 2.2,
  headerCellLength: 16,
} as const;

/** Between lists that compete. */
export const RANKING = {
  /** How many groups get a close look. The others lose on size alone. */
  examined: 36,
  /** With every bonus, a group that starts below this share of the best score could not come near it. */
  roughShare: 0.05,
  /** A guess that scores less than this share of the best list is not worth the user's click. */
  offeredShare: 0.08,
  /** One list nests in another if it has this share of its score, so many times its items, and this share inside. */
  nestedScore: 0.3,
  nestedCount: 1.5,
  nestedInside: 0.9,
  /** The outer one is only a bundle if the inner has about as much text, parts, links and regularity. */
  bundleText: 0.75,
  bundleParts: 1.8,
  bundleLinks: 0.5,
  bundleRegularity: 0.7,
  /** The details of a list hold less than this share of its text. */
  detailText: 0.7,
  /** A rival has this many parts with long texts, or this many with short ones. */
  rivalParts: 1.7,
  rivalShortParts: 2.5,
  /** An aside that has more than this share of the page's text is the page. */
  asideShare: 0.6,
  /** In XML: the weight of an entry of a feed, and of a list inside another. */
  feedEntry: 10,
  feedInList: 0.1,
} as const;

/** What a list must score to be suggested before the page's subject. */
export const SUBJECT = {
  thing: 420,
  article: 120,
  thingInList: 40,
  eachPair: 5,
  mostForPairs: 50,
  headingOnly: 0.5,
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
  /** The share of them that have an amount or a linked picture, and how alike two of them are built. */
  innerMarked: 0.8,
  innerAlike: 0.6,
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
  /** A label that its tag, class or colon marks as one has at most this many letters, or inside a line, words. */
  markedLabelLength: 100,
  labelWords: 6,
  /** A value that fewer of the rows have is rare. */
  usualShare: 0.2,
  /** Of a list that is no table. Further ones are listed as not read. */
  most: 40,
  /** How many rare or unvarying values a list gets as columns. Further ones are listed as not read. */
  mostExtras: 8,
  extrasTried: 12,
  /** How many of them may be without a name. */
  mostUnnamed: 2,
  /** A cell gives several columns if this share of the filled cells have several things. */
  inMostCells: 0.8,
  /** A label has at most this many letters. */
  labelLength: 30,
  /** A link or picture is read if this share of the cells have one. */
  linkedCells: 0.6,
  /** A child is a value of its own if this share of the elements have it. */
  ownChild: 0.9,
  /** A copy may differ in this share of the rows. */
  copyMisses: 0.1,
  /** The share of the values that must look like a date, a price or the like to be named so, and of the rows that have a title. */
  lookShare: 0.7,
  titleShare: 0.8,
  /** The mean lengths above which a text is a description, and below which the items of a list are tags. */
  descriptionLength: 70,
  tagLength: 16,
} as const;

/** How much an element must resemble the items of a list to be one. */
export const LIKENESS = {
  /** A sibling with another name has texts in this share of the kinds of element in which most items have them. */
  marked: 0.75,
  /** And this share of its own texts stand in those. */
  ownKinds: 0.5,
  /** A sibling with another tag is held against this many parts of the items. */
  partsCompared: 8,
  /** An item has texts in this share of the kinds of element in which most items have them, or hardly any others. */
  sharedKinds: 0.3,
  /** An item has at least this share of the parts that most items have. */
  parts: 0.4,
  /** The same, for one that the page itself gives the name of the others. */
  partsIfNamed: 0.2,
  /** The same, for one that lacks the name which the others have. */
  partsIfUnnamed: 0.7,
  /** The shares of the items that make a part usual, a name or an opening usual, and links the rule. */
  usualPart: 0.55,
  usual: 0.6,
  linked: 0.75,
  /** A named item with this share of the usual number of texts needs no other likeness. */
  size: 0.6,
  /** Where this share of the branches hold one card, a deeper one with several is a carousel. */
  singleCards: 0.7,
  /** An item spans siblings if this share have followers, this share of one kind, and they are not this like it. */
  followed: 0.6,
  followedAlike: 0.75,
  anotherItem: 0.7,
  /** A table is read whole if its other rows fill this share of the columns, and do not make it so much longer. */
  filledColumns: 0.75,
  tableRows: 1.5,
} as const;

/** The whole policy for selectors: the cheapest one that finds the right elements is written. */
export const COST = {
  /** Put there for programs, and kept through redesigns. */
  testId: 1,
  itemprop: 1,
  id: 2,
  className: 3,
  /** The words beside a value change less often than its markup, but are translated. */
  label: 4,
  /** The written part of a generated class, as in `Card_title__x7Yz1`. */
  classStem: 4,
  attribute: 5,
  /** A tag that says what its content is. */
  tellingTag: 6,
  tag: 10,
  look: 13,
  /** Holds of these elements today, and would silently leave some out later. */
  state: 16,
  /** Added for a plain tag among other values: a neighbour could come to have that tag. */
  loose: 12,
  /** Gone with the next build, but then it finds nothing, which is noticed. */
  generated: 24,
  /** The first of several matches: a position too, but among elements of the right kind. */
  firstMatch: 30,
  /** After a change it finds a neighbour, which is not noticed. */
  position: 60,
  /** For each further step, so that short selectors win. */
  step: 1,
  /** `>` breaks when a wrapper is added. */
  child: 3,
  /** `:has()`, `:not()` and `:contains()`. */
  filter: 4,
} as const;

/** What a click is taken to mean. */
export const PICKING = {
  /** With one example, a weaker list than this is taken for the page's layout. */
  leastScore: 0.5,
  /** How many elements are looked at, and the share of them that must agree, to take a list for the items of another. */
  sampled: 12,
  itemShare: 0.6,
  /** An earlier column is widened from this many of its looks. */
  mostExamples: 5,
} as const;

/** When a column's reading is asked about. */
export const TYPES = {
  /** A year of two digits that is further from today than these may as well be in the other century. */
  sureYearsAhead: 5,
  sureYearsBack: 45,
  /** An English `lang` is doubted if more than these shares of the texts have another script, or another language's words. */
  otherScriptShare: 0.5,
  foreignWordShare: 0.25,
} as const;
