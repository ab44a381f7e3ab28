// Apart from the rest of inference, which the panel does not load.
import type { ResolutionCode } from '../../codes.ts';

/** A text is there, and does not fit its column's type. */
export const MISFIT_CODES: readonly ResolutionCode[] = [
  'ambiguous',
  'impossible_date',
  'code_as_number',
  'leading_zero',
  'locale_mismatch',
  'not_a_boolean',
  'not_a_date',
  'not_a_number',
  'not_a_url',
  'not_an_integer',
];

/** Whether the page contradicts the definition in a way that `fitToPages` mends. */
export const isMendable = (code: string): boolean =>
  code === 'new_column' || MISFIT_CODES.some((each) => each === code);
