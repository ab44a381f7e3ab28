import { Refusal } from './refusal.ts';
import { figure } from './wording.ts';

export const LIMITS = {
  documentBytes: 100_000_000,
  documentNodes: 2_000_000,
  documentLevels: 1024,
  pdfPages: 2000,
  /** On one page, with forms that draw other forms counted each time. */
  pdfOperators: 1_000_000,
  picturePixels: 80_000_000,
  definitionBytes: 1_000_000,
  definitionFields: 1000,
  definitionLevels: 16,
  tableSlots: 5_000_000,
  /** Records times their fields. Each takes up to a kilobyte with its evidence. */
  batchValues: 3_000_000,
  evaluationMs: 30_000,
  /** For all the steps of opening one file, of which each has the limit of an evaluation. */
  openingMs: 180_000,
  bundleFileBytes: 500_000_000,
  bundleBytes: 4_000_000_000,
  bundlePages: 30_000,
} as const;

export type Limit = keyof typeof LIMITS;

const SMALLER_DOCUMENT = 'Split it, or show fewer rows at a time.';

const MESSAGES: Record<Limit, (most: string) => string> = {
  documentBytes: () => `The document is over the limit of 100 MB. ${SMALLER_DOCUMENT}`,
  documentNodes: (most) => `The document is over the limit of ${most} nodes. ${SMALLER_DOCUMENT}`,
  documentLevels: (most) =>
    `The document nests deeper than the limit of ${most} levels. Look for unclosed tags.`,
  pdfPages: (most) => `The PDF is over the limit of ${most} pages. Split it into smaller files.`,
  pdfOperators: (most) => `The page is over the limit of ${most} drawing steps. Remove it from the PDF.`,
  picturePixels: (most) => `The picture is over the limit of ${most} pixels. Scan it at 300 dpi.`,
  definitionBytes: () => 'The definition is over the limit of 1 MB. Split it into several.',
  definitionFields: (most) => `The definition is over the limit of ${most} fields. Split it into several.`,
  definitionLevels: (most) => `The definition nests deeper than the limit of ${most} levels. Flatten it.`,
  tableSlots: (most) =>
    `The table is over the limit of ${most} slots with its spans expanded. Check the spans.`,
  bundleFileBytes: () =>
    'A file of the bundle is over the limit of 500 MB unpacked. Bundle fewer rows a page.',
  bundleBytes: () => 'The bundle is over the limit of 4 GB unpacked. Bundle a smaller run.',
  bundlePages: (most) => `The run is over the limit of ${most} pages for a bundle. Bundle a smaller run.`,
  batchValues: (most) =>
    `The result is over the limit of ${most} values for one page. Read fewer fields or rows at a time.`,
  evaluationMs: () =>
    'Reading was ended at the limit of 30 s. Simplify the patterns and selectors, or split the document.',
  openingMs: () => 'Opening the file was ended at the limit of 3 minutes. Split it into smaller files.',
};

/** Runs synchronous work. A host that can end work at the evaluation limit passes one that does. */
export type Watchdog = <T>(work: () => T) => T;

export const unwatched: Watchdog = (work) => work();

export function overLimit(limit: Limit): Refusal {
  return new Refusal('limit', MESSAGES[limit](figure(LIMITS[limit])));
}

export function checkLimit(limit: Limit, amount: number): void {
  if (amount > LIMITS[limit]) throw overLimit(limit);
}
