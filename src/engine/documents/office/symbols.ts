// Symbol fonts draw other characters at the codes of ordinary ones. Word stores such a code as it is, or plus F000.

const FIRST_CODE = 0x20;
const PRIVATE_CODES = 0xf000;
const UNKNOWN = '\ufffd';

/** Adobe's Symbol encoding, from code 20 to 7E and from A0 to E5. */
const SYMBOL = [
  ' !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼',
  UNKNOWN.repeat(0xa0 - 0x7f),
  '€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑',
].join('');

/** The marks that people put into tables. */
const MARKS: Record<string, Record<string, string>> = {
  wingdings: {
    ' ': ' ',
    J: '☺',
    L: '☹',
    l: '●',
    n: '■',
    o: '☐',
    q: '☐',
    x: '☒',
    '§': '▪',
    '¨': '☐',
    '«': '★',
    ß: '←',
    à: '→',
    á: '↑',
    â: '↓',
    û: '✗',
    ü: '✓',
    ý: '☒',
    þ: '☑',
  },
  'wingdings 2': { ' ': ' ', O: '✗', P: '✓', Q: '☒', R: '☑', S: '☒', T: '☒', '£': '☐' },
};

/** A picture for which Unicode has no character here reads as U+FFFD, so that it passes for no letter. */
export function inFont(text: string, font = ''): string {
  const name = font.toLowerCase();
  if (!/^(symbol|wingdings( [23])?|webdings)$/.test(name)) return text;
  return text.replace(/[ -ÿ\uf020-\uf0ff]/g, (character) => {
    const code = character.charCodeAt(0) % PRIVATE_CODES;
    return (
      (name === 'symbol' ? SYMBOL[code - FIRST_CODE] : MARKS[name]?.[String.fromCharCode(code)]) ?? UNKNOWN
    );
  });
}

/** `code` is hexadecimal. */
export function symbolOf(code = '', font?: string): string {
  return /^[\da-f]{2,4}$/i.test(code)
    ? inFont(String.fromCharCode(Number.parseInt(code, 16)), font)
    : UNKNOWN;
}

/** Raised digits as characters of their own, so that 120 with footnote 1 is not 1201. */
export function raised(text: string): string {
  if (!/^[-−\d\s,()]+$/.test(text)) return text;
  return text.replace(/[-−\d()]/g, (character) => '⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁽⁾'['0123456789-−()'.indexOf(character)]!);
}
