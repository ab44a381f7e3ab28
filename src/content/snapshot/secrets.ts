// What only a live page can tell about secrets. The rules that saved files share are in html-rules.ts.
import { isSecretControl } from '../../engine/tree/html-rules.ts';
import { attribute, matches, textContent } from '../dom.ts';

export type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

// "Show password" makes the field plain text. Chrome remembers what it was, but does not tell.
const onceSecret = new WeakSet<Node>();

export function rememberSecret(control: Node): void {
  onceSecret.add(control);
}

const namesSecret = (words: string | null): boolean =>
  !!words && words.length < 60 && isSecretControl((name) => (name === 'aria-label' ? words : null));

/** The field's label, or the show-and-hide button beside it, speaks of a secret. */
function isLabelledSecret(control: Control): boolean {
  if (!/^(text|tel|number|textarea)$/.test(control.type)) return false;
  const next = control.nextElementSibling;
  const toggle = next && matches(next, 'button, [role=button]') ? [next] : [];
  const toggleWords = toggle.flatMap((button) => [attribute(button, 'aria-label'), textContent(button)]);
  return (
    toggleWords.some((words) => /\b(show|hide)\b/i.test(words ?? '') && namesSecret(words)) ||
    labelsOf(control).some((label) => namesSecret(textContent(label)))
  );
}

const REVEALS = /\beye|visibility|reveal|unmask|^\s*(hide|verbergen|ausblenden|masquer|ocultar)\s*$|👁|🙈/iu;
const SIGNS_IN = /\b(sign|log)[ _-]?(in|on)\b|anmelden|einloggen|connexion|se connecter|iniciar sesi/i;
/** A field of a sign-in form, with its switch, is this small. More elements make a row of a list. */
const MOST_AROUND = 12;
const SHORTEST_PASSWORD = 6;

const isPlainText = (control: Element): boolean =>
  control instanceof HTMLInputElement && control.type === 'text';

const wordsOn = (element: Element): string[] => [
  ...['class', 'data-testid', 'data-icon', 'aria-label', 'title', 'href'].map(
    (name) => attribute(element, name) ?? '',
  ),
  element.childElementCount ? '' : (textContent(element) ?? ''),
];

/** A password that was revealed before the page was first read. Only what stands around its field still tells. */
function isRevealed(control: Control): boolean {
  if (
    !isPlainText(control) ||
    control.value.length < SHORTEST_PASSWORD ||
    control.closest('td, [role=gridcell]')
  )
    return false;
  const box = control.parentElement!;
  const around = box.childElementCount > MOST_AROUND ? undefined : box.getElementsByTagName('*');
  if (around && around.length <= MOST_AROUND && box.querySelectorAll('input').length === 1) {
    if ([box, control].some((each) => /pass(word|wort|wd)/i.test(attribute(each, 'class') ?? '')))
      return true;
    if ([...around].some((each) => each !== control && wordsOn(each).some((words) => REVEALS.test(words))))
      return true;
  }
  // A form that signs in has a password field. If it has none now, its last text field is that one.
  const { form } = control;
  const controls = form ? Reflect.get(HTMLFormElement.prototype, 'elements', form) : [];
  if (!form || controls.length > MOST_AROUND) return false;
  const all = [...controls];
  const buttons = all.filter((each) => matches(each, 'button, [type=submit]'));
  return (
    all.findLast(isPlainText) === control &&
    !all.some((each) => matches(each, '[type=password]')) &&
    buttons.some((each) => SIGNS_IN.test(attribute(each, 'value') ?? textContent(each) ?? ''))
  );
}

// `control.labels` searches the whole document for each control, which is quadratic in a long form.
const labelIndexes = new Map<Node, Map<string, Element[]>>();

function labelsOf(control: Control): Element[] {
  const around = control.closest('label');
  if (around || !control.id) return around ? [around] : [];
  const root = control.getRootNode() as Document | ShadowRoot;
  if (!labelIndexes.has(root)) {
    const index = new Map<string, Element[]>();
    for (const label of root.querySelectorAll<HTMLLabelElement>('label[for]'))
      (index.get(label.htmlFor) ?? index.set(label.htmlFor, []).get(label.htmlFor)!).push(label);
    labelIndexes.set(root, index);
    queueMicrotask(() => labelIndexes.clear());
  }
  return labelIndexes.get(root)!.get(control.id) ?? [];
}

export function isDrawnAsDots(element: Element): boolean {
  return /disc|circle|square/.test(getComputedStyle(element).getPropertyValue('-webkit-text-security'));
}

export function isSecret(control: Control): boolean {
  const secret =
    onceSecret.has(control) ||
    isSecretControl((name) => attribute(control, name)) ||
    isDrawnAsDots(control) ||
    isLabelledSecret(control) ||
    isRevealed(control);
  if (secret) rememberSecret(control);
  return secret;
}
