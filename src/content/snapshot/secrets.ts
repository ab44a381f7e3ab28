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
    isLabelledSecret(control);
  if (secret) rememberSecret(control);
  return secret;
}
