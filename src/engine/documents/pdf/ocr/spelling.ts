// What the spelling of a recognised word says of it, without its picture.

export const NUMBER = /^[^\p{L}\d]*\d[^\p{L}]*$/u;
/** Tesseract knows neither ≤ nor ≥ and gives < and > for them, so those two signs are never trusted. */
const WELL_FORMED = /^[(±+\-–—−$€£¥#*]*[.,]?\d+([.,:/'’]\d+|[-–—][$€£]?\d+)*[%)€*+\-–]*[.,;:]?$/;
/** Letters that Tesseract gives for digits. */
const DIGIT_LIKE = /^[^\p{L}]*([OoIlSBZ][^\p{L}]*)+$/u;

/** `isAlone` says that no other word stands beside it, as a number stands in its cell. */
export const isMisshapen = (text: string, isAlone = false): boolean =>
  NUMBER.test(text) ? !WELL_FORMED.test(text) : DIGIT_LIKE.test(text) && (isAlone || /\d/.test(text));
