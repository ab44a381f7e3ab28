// Only the prefixes and lengths that card schemes issue: one number in ten passes the check digit by chance,
// and an article number must not vanish for that.
const CARD = /^(?:(?:4\d|5[1-5]|2[2-7]|35|6\d)\d{14}|[46]\d{18}|3[47]\d{13}|3[068]\d{12})$/;
// The longer grouping first, since the shorter one matches its front.
const SPELLINGS = [
  /(?<!\d)\d{4}(?:[ -]\d{4}){3}[ -]\d{3}(?!\d)/g,
  /(?<!\d)(?:\d{14,19}|\d{4}[ -]\d{6}[ -]\d{4,5}|\d{4}(?:[ -]\d{4}){3})(?!\d)/g,
];

function hasCheckDigit(digits: string): boolean {
  let sum = 0;
  for (let index = 0; index < digits.length; index++) {
    const value = Number(digits.at(-1 - index)) * (index % 2 ? 2 : 1);
    sum += value > 9 ? value - 9 : value;
  }
  return sum % 10 === 0;
}

function masked(written: string): string {
  const digits = written.replace(/\D/g, '');
  return CARD.test(digits) && hasCheckDigit(digits) ? written.replace(/\d/g, '•') : written;
}

/** Typed text with dots for the digits of each card number. Its length stays the same. */
export function withoutCardNumbers(typed: string): string {
  return SPELLINGS.reduce((text, spelling) => text.replace(spelling, masked), typed);
}
