// Whether a page asks its visitor to sign in, or to prove that they are a person.
import { compileCss } from '../select/css.ts';
import { isHidden, textContent, type Tree } from '../tree/tree.ts';

export type AuthPrompt = 'login' | 'challenge';

const PASSWORD = compileCss('input[type=password i]');
const CHALLENGE = compileCss(
  '#challenge-form, #challenge-running, #px-captcha, .g-recaptcha, .h-captcha, .cf-turnstile, ' +
    'form[action*=captcha i], iframe[src*=captcha i], input[autocomplete=one-time-code]',
);
const TITLE = compileCss('title');
const CHALLENGE_TITLE =
  /just a moment|attention required|are you a (human|robot)|verify (that )?you are|captcha/i;

export function findAuthPrompt(tree: Tree): AuthPrompt | undefined {
  if (PASSWORD.all(tree).some((input) => !isHidden(input))) return 'login';
  const title = TITLE.first(tree);
  return CHALLENGE.first(tree) || (title && CHALLENGE_TITLE.test(textContent(title)))
    ? 'challenge'
    : undefined;
}
