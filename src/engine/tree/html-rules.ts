// What is true of HTML elements whether they come from a live page or a saved file.

const names = (list: string): ReadonlySet<string> => new Set(list.split(' '));

/** Elements whose edges part words when no style sheet says otherwise. */
export const BLOCK_NAMES = names(
  'address article aside blockquote body br button caption center dd details dialog dir div dl dt fieldset ' +
    'figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html iframe legend li main menu nav ol ' +
    'optgroup option p pre search section select summary table tbody td textarea tfoot th thead tr ul',
);

/** Elements whose text is never shown. */
export const UNSHOWN_NAMES = names(
  'datalist desc head metadata noembed noframes noscript rp script style template title',
);

const SECRET_AUTOCOMPLETE = /(^|\s)(cc-(number|csc|exp\S*)|one-time-code|(current|new)-password)(\s|$)/i;
// Many forms declare nothing, and "show password" turns the control into plain text: the name still tells.
const SECRET_WORDS = new RegExp(
  String.raw`pass ?(word|wd|code|phrase|wort)|\b(pass|pwd|pin|h?otp|totp|mfa|2fa|cv[cv]2?|csc)\b|` +
    String.raw`\b(card|cc) ?(num|no\b|exp)|credit ?card|one ?time|(security|verification|auth|sms) ?code`,
  'i',
);
const NAMING_ATTRIBUTES = ['name', 'id', 'aria-label', 'placeholder'];

/** Whether a form control holds a password, a card's data or a one-time code. */
export function isSecretControl(attribute: (name: string) => string | null | undefined): boolean {
  if (attribute('type')?.toLowerCase() === 'password') return true;
  if (SECRET_AUTOCOMPLETE.test(attribute('autocomplete') ?? '')) return true;
  return NAMING_ATTRIBUTES.some((name) =>
    SECRET_WORDS.test((attribute(name) ?? '').replace(/(?<=[a-z])(?=[A-Z])|[\W_]+/g, ' ')),
  );
}
