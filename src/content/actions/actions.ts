// Actions as the events that a person's would cause. Frameworks listen to different ones, so all are sent.
import type { Action } from '../../engine/run/actions.ts';
import { dateText, localDate, resolveDate } from '../../engine/run/relative-date.ts';
import { normalise } from '../../engine/tree/spaces.ts';
import { PROBE_EVENTS } from '../../protocol/page.ts';
import { fail } from '../../model/result.ts';
import * as dom from '../dom.ts';

const BUBBLING = { bubbles: true, cancelable: true, composed: true };

function cannot(what: string): never {
  fail('action_failed', `The action's element ${what}.`, 'Check the selector of the action.');
}

function focus(element: Element): void {
  if (dom.localName(element) !== 'form') (element as Partial<HTMLElement>).focus?.({ preventScroll: true });
}

function click(element: Element): void {
  dom.scrollIntoView(element, { block: 'nearest', inline: 'nearest', behavior: 'instant' });
  const { x, y, width, height } = dom.boxOf(element);
  const view = dom.windowOf(dom.ownerDocument(element)!);
  const at = { ...BUBBLING, view, clientX: x + width / 2, clientY: y + height / 2, detail: 1 };
  const pointer = (type: string, buttons = 0): boolean =>
    dom.dispatch(element, new PointerEvent(type, { ...at, buttons, pointerType: 'mouse', isPrimary: true }));
  const mouse = (type: string, buttons = 0): boolean =>
    dom.dispatch(element, new MouseEvent(type, { ...at, buttons }));
  pointer('pointerover');
  mouse('mouseover');
  // Some menus ignore a release unless the pointer has moved since they opened.
  pointer('pointermove');
  // A cancelled pointerdown suppresses the mouse events, but not the click.
  const withMouse = pointer('pointerdown', 1);
  if (withMouse && mouse('mousedown', 1)) focus(element);
  pointer('pointerup');
  if (withMouse) mouse('mouseup');
  // Chrome does not follow a javascript: link that an isolated world clicked. The probe cancels if it did so.
  const isScriptLink = dom.matches(element, 'a[href^="javascript:" i], a[href^="javascript:" i] *');
  if (!isScriptLink || dom.dispatch(element, new Event(PROBE_EVENTS.click, BUBBLING))) pointer('click');
}

function announceInput(element: Element, input: Event): void {
  dom.dispatch(element, input);
  dom.dispatch(element, new Event('change', { bubbles: true }));
}

function type(element: Element, text: string): void {
  if (!dom.matches(element, ':read-write')) cannot('takes no text');
  focus(element);
  const key = { ...BUBBLING, key: text.at(-1) ?? 'Backspace' };
  dom.dispatch(element, new KeyboardEvent('keydown', key));
  if (dom.matches(element, 'input, textarea')) (element as HTMLInputElement).value = text;
  else element.textContent = text;
  announceInput(element, new InputEvent('input', { ...BUBBLING, inputType: 'insertText', data: text }));
  dom.dispatch(element, new KeyboardEvent('keyup', key));
}

function typeDate(element: Element, { date, format }: Extract<Action, { type: 'date' }>): void {
  const { type: kind = '', value = '', labels } = element as Partial<HTMLInputElement>;
  const named = ['placeholder', 'data-date-format', 'title', 'aria-label'].map((name) =>
    dom.attribute(element, name),
  );
  const hints = [...named, ...Array.from(labels ?? [], ({ textContent }) => textContent)].map(
    (hint) => hint ?? '',
  );
  const { lang } = element.ownerDocument.documentElement;
  // A job has fixed the date already. Only a command without a definition leaves that to the page.
  const iso = resolveDate(date, localDate(Date.now()));
  type(element, dateText(iso, { type: kind, hints, value }, format, /^[a-z]{2}\b/i.exec(lang)?.[0]));
}

/** A key that a script sends has no default action, so the form is sent as the browser would send it. */
function pressEnter(element: Element): void {
  const key = { ...BUBBLING, key: 'Enter', code: 'Enter', keyCode: 13, charCode: 0 };
  const isUnhandled =
    dom.dispatch(element, new KeyboardEvent('keydown', key)) &&
    dom.dispatch(element, new KeyboardEvent('keypress', { ...key, charCode: 13 }));
  const form = isUnhandled && dom.matches(element, 'input') && (element as HTMLInputElement).form;
  if (form) {
    const buttons = (element.getRootNode() as ParentNode).querySelectorAll<HTMLButtonElement>(
      'button, input',
    );
    const button = [...buttons].find((each) => each.form === form && /^(submit|image)$/.test(each.type));
    if (button) button.click();
    else HTMLFormElement.prototype.requestSubmit.call(form);
  }
  dom.dispatch(element, new KeyboardEvent('keyup', key));
}

function optionOf(element: Element, wanted: string): HTMLOptionElement | undefined {
  if (!dom.matches(element, 'select')) cannot('is not a <select>');
  const options = [...(element as HTMLSelectElement).options];
  return (
    options.find(({ value }) => value === wanted) ?? options.find(({ label }) => normalise(label) === wanted)
  );
}

function select(element: Element, wanted: string): void {
  const option = optionOf(element, wanted);
  if (!option) cannot(`has no option "${wanted}"`);
  focus(element);
  (element as HTMLSelectElement).selectedIndex = option.index;
  announceInput(element, new Event('input', BUBBLING));
}

/** The page or a scrolling box goes to its end. Any other element is brought into view. */
function scroll(element: Element): void {
  const isPage = dom.matches(element, 'html');
  const box = isPage ? (element.ownerDocument.scrollingElement ?? element) : element;
  const scrolls = /auto|scroll/.test(getComputedStyle(box).overflowY) && box.scrollHeight > box.clientHeight;
  if (isPage || scrolls) box.scrollTo({ top: box.scrollHeight, behavior: 'instant' });
  else dom.scrollIntoView(element, { block: 'end', behavior: 'instant' });
}

const CHOSEN = '[aria-selected=true], [aria-current]:not([aria-current=false]), [type=radio]:checked';

/** Typing and scrolling need not change a page, nor does choosing what is chosen already. */
export function shouldChangePage(element: Element, action: Action): boolean {
  if (action.type === 'select') return !optionOf(element, action.value)?.selected;
  return action.type === 'click' && !dom.matches(element, CHOSEN);
}

/** Fails only before it has sent any event. */
export function apply(element: Element, action: Action): void {
  if (action.type !== 'scroll' && dom.matches(element, ':disabled')) cannot('is disabled');
  if (action.type === 'click') click(element);
  else if (action.type === 'type') type(element, action.text);
  else if (action.type === 'date') typeDate(element, action);
  else if (action.type === 'select') select(element, action.value);
  else if (action.type === 'scroll') scroll(element);
  if ('enter' in action && action.enter) pressEnter(element);
}
