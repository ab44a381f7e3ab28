// Whether a page asks its visitor to sign in, or to prove that they are a person.
import { compileCss } from '../select/css.ts';
import { visibleText } from '../tree/mapped-text.ts';
import { normalise } from '../tree/spaces.ts';
import { closest, isElement, isHidden, textContent, type ElementNode, type Tree } from '../tree/tree.ts';
import { namesOf } from './surroundings.ts';
import { anyOf, pattern } from './patterns.ts';

export type AuthPrompt = 'login' | 'challenge';

const PASSWORD = compileCss('input[type=password i]');
const CHALLENGE = compileCss(
  '#challenge-form, #challenge-running, #px-captcha, .g-recaptcha, .h-captcha, .cf-turnstile, ' +
    'form[action*=captcha i], iframe[src*=captcha i], input[autocomplete=one-time-code]',
);
const TITLE = compileCss('title');
const CHALLENGE_TITLE =
  /just a moment|attention required|are you a (human|robot)|verify (that )?you are|captcha/i;

const SESSION = anyOf(
  'session sitzung sesión sessão sessione sessie sesja istunto oturum\\p{L}* сесси[ия] сеанс\\p{L}* セッション 会话 登录 세션 login anmeldung',
);
const ENDED =
  anyOf(`expired timed?[\\x20-]?out has_(?:been_)?ended no_longer_valid abgelaufen beendet expirée? expirad[ao] expirou caducad[ao] scadut[ao]
  verlopen gått_ut utløpt udløbet wygasła vanhentunut doldu истек\\p{L}* завершен\\p{L}* 切れ タイムアウト 过期 超时 失效 만료`);
/** That the visitor was signed in, and no longer is. */
const LAPSED = pattern(
  `(?:${SESSION})[^.!?]{0,30}?(?:${ENDED})|` +
    anyOf(`you(?:_have|'ve|’ve|_were|_are)(?:_been|_now)?(?:_\\p{L}+ly)?_(?:logged|signed)_(?:out|off) (?:sign|log)_?in_again
      (?:wurden|sind)(?:_\\p{L}+)?_abgemeldet (?:erneut|neu|wieder)_an(?:melden|\\b) été_déconnectée? reconnecte[rz]
      vuelv[ae]_a_iniciar_sesión opnieuw_(?:in|aan) 重新登录 再度?ログイン 다시_로그인`),
);
/** Many pages invite their visitors in these words, so they count only where there is little else. */
const INVITED = pattern(
  anyOf(`please_(?:sign|log)_?[io]n (?:must|need_to|have_to)_(?:be_)?(?:sign|log)(?:ged|ed)?_?in not_(?:logged|signed)_in
    (?:sign|log)_?in_(?:to_(?:continue|view|see|access)|(?:is_)?required) authentication_(?:is_)?required
    melden_sie_sich nicht_angemeldet anmeldung_erforderlich veuillez_vous_(?:connecter|identifier) devez_être_connecté
    inici[ae]_sesión_para debes?_iniciar_sesión faça_(?:o_)?login effettua(?:re)?_(?:il_login|l.accesso) log_in_om
    zaloguj_się,?_aby войдите необходимо_(?:войти|авторизоваться) 请先?登录 ログインしてください 로그인이_필요`),
);
/** In letters shown: a notice, and a page that holds little but one. */
const LETTERS = { notice: 300, barePage: 500 };

/** The page's frame, and a dialog that a script may have ready: a fetched page does not tell whether that shows. */
function isAside(element: ElementNode): boolean {
  const names = namesOf(element);
  return (
    /^(header|nav|footer|aside)$/.test(element.name) ||
    (/\bmodal\b/.test(names) && /\b(fade|hide|hidden)\b/.test(names) && !/\b(show|in|open)\b/.test(names))
  );
}

function hasSignInNotice({ nodes }: Tree): boolean {
  let letters = 0;
  let isInvited = false;
  for (const node of nodes) {
    const text = isElement(node) || isHidden(node) ? '' : node.text.trim();
    letters += text.length;
    if (text.length < 4 || text.length > LETTERS.notice) continue;
    // "Please <a>sign in</a>" is three texts.
    const { parent } = node;
    const isSentence = parent!.children.length > 1 && parent!.end - parent!.index < 8;
    const words = isSentence ? visibleText(parent!) : normalise(text);
    const isLapsed = LAPSED.test(words) && !/\b(if|when|will|wenn|falls)\b/i.test(words);
    if (!(isLapsed || (letters < LETTERS.barePage && INVITED.test(words))) || closest(node, isAside))
      continue;
    if (isLapsed) return true;
    isInvited = true;
  }
  return isInvited && letters < LETTERS.barePage;
}

/** Words alone are read only on a page that `lacksContent`, since any row or article may speak of sessions. */
export function findAuthPrompt(tree: Tree, lacksContent: boolean): AuthPrompt | undefined {
  if (PASSWORD.all(tree).some((input) => !isHidden(input))) return 'login';
  const title = TITLE.first(tree);
  if (CHALLENGE.first(tree) || (title && CHALLENGE_TITLE.test(textContent(title)))) return 'challenge';
  return lacksContent && hasSignInNotice(tree) ? 'login' : undefined;
}
