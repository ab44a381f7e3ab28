// How the spreadsheet programs of a region read text. They take both marks from the computer's settings.

export interface Region {
  decimalMark: '.' | ',';
  separator: ',' | ';';
}

/** `tag` is a language tag such as `de-AT`. */
export function regionOf(tag: string): Region {
  const { region } = new Intl.Locale(tag);
  const hasComma = new Intl.NumberFormat(tag, { numberingSystem: 'latn' }).format(0.5).includes(',');
  // The Swiss write a point, and part their lists by semicolons all the same.
  return {
    decimalMark: hasComma ? ',' : '.',
    separator: hasComma || region === 'CH' || region === 'LI' ? ';' : ',',
  };
}
