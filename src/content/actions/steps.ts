// The steps that a user takes while recording, each with the page as it was, so that the engine can name its control.
import { PROBE_EVENTS, type UserStep } from '../../protocol/page.ts';
import { checkVisibility, matches, parentElement } from '../dom.ts';
import { isSecret, type Control } from '../snapshot/secrets.ts';
import { Walk } from '../snapshot/walk.ts';

const PRESSED = `a, button, summary, label, th, [onclick], [role=button], [role=link], [role=tab], [role=option],
  [role^=menuitem], [role=checkbox], [role=radio], [role=switch], [role=combobox], [role=columnheader],
  input:is([type=button], [type=submit], [type=image], [type=checkbox], [type=radio], [readonly])`;
const TYPED = 'input:read-write, textarea';
/** Fields without a form belong together if they share an element this many levels up. */
const NEAR_LEVELS = 3;

interface Listener {
  took: (step: UserStep) => void;
  /** The page has sent something other than a GET. */
  wrote: () => void;
}

/** Nothing of a sign-in or a payment is kept: neither the secret, nor the name beside it, nor the button. */
function isBesideSecret(element: Element): boolean {
  let around: Element = (element as Partial<Control>).form ?? element;
  // A sign-in that a script sends may have no form.
  if (matches(around, TYPED))
    for (let level = 0; level < NEAR_LEVELS; level++) around = parentElement(around) ?? around;
  const fields = [element, ...Element.prototype.querySelectorAll.call(around, 'input, textarea')];
  // Some sites put the whole page in one form, with a sign-in box that is not shown.
  return fields.some(
    (each) => matches(each, 'input, textarea') && checkVisibility(each) && isSecret(each as Control),
  );
}

/** What a press on the event's target works. A field or a menu is recorded by its value instead. */
function pressedBy(event: Event): Element | undefined {
  const path = event.composedPath().filter((each) => each instanceof Element);
  if (!path[0] || matches(path[0], `${TYPED}, select, select *`)) return undefined;
  // A plain element that a script listens on gives itself away by its cursor, which all inside it inherit.
  const plainEnd = path.findIndex((each) => getComputedStyle(each).cursor !== 'pointer');
  const control = path.find((each) => matches(each, PRESSED)) ?? (plainEnd > 0 ? path[0] : undefined);
  const labelled = control instanceof HTMLLabelElement ? control.control : null;
  return labelled && matches(labelled, `${TYPED}, select`) ? undefined : control;
}

export function hearSteps(listener: Listener, signal: AbortSignal): void {
  /** A step in this document has yet to be seen to send data. What a page sends as it loads is no step's doing. */
  let isWatched = false;
  /** A press is named as it begins, since many menus act then, and counts once it ends. */
  let press: UserStep | undefined;
  /** The field that is being typed in. */
  let typing: { field: Element; wrote?: boolean } | undefined;
  /** The last key that may cause a click. Enter in a field clicks its form's button, which is no step of its own. */
  let keyOn: EventTarget | undefined;

  function took(step: UserStep): void {
    isWatched = true;
    listener.took(step);
  }

  function stepOn(control: Element | undefined): UserStep | undefined {
    if (!control || isBesideSecret(control)) return undefined;
    const { snapshot, live } = new Walk();
    const position = live.indexOf(control);
    return position < 0 ? undefined : { json: JSON.stringify(snapshot), position };
  }

  function take(control: Element | undefined, more?: Pick<UserStep, 'enter' | 'wrote'>): void {
    const step = stepOn(control);
    if (step) took({ ...step, ...more });
  }

  function endTyping(): void {
    if (typing) take(typing.field, { wrote: typing.wrote });
    typing = undefined;
  }

  function onWrite(isForm: boolean): void {
    const open = press ?? typing;
    if (open) open.wrote = true;
    else if (isWatched || isForm) listener.wrote();
    isWatched = false;
  }

  function on<Type extends keyof WindowEventMap>(
    type: Type,
    handle: (event: WindowEventMap[Type], target: Element) => void,
  ): void {
    const listener = (event: WindowEventMap[Type]): void => {
      const [target] = event.composedPath();
      if (event.isTrusted && target instanceof Element) handle(event, target);
    };
    addEventListener(type, listener, { capture: true, passive: true, signal });
  }

  on('pointerdown', (event) => {
    endTyping();
    keyOn = undefined;
    const opensElsewhere = event.button !== 0 || event.ctrlKey || event.metaKey;
    press = opensElsewhere ? undefined : stepOn(pressedBy(event));
  });
  on('pointerup', () => {
    if (press) took(press);
    press = undefined;
  });
  on('pointercancel', () => (press = undefined));
  on('keydown', ({ key, isComposing }, target) => {
    keyOn = target;
    if (key !== 'Enter' || isComposing || !matches(target, 'input:read-write')) return;
    take(target, { enter: true, wrote: typing?.wrote });
    typing = keyOn = undefined;
  });
  on('click', (event) => {
    if (keyOn) take(pressedBy(event));
    keyOn = undefined;
  });
  on('input', (_, target) => {
    if (typing?.field !== target) endTyping();
    if (matches(target, 'select')) take(target);
    else if (matches(target, TYPED)) typing ??= { field: target };
  });
  on('focusout', endTyping);

  addEventListener(PROBE_EVENTS.wrote, () => onWrite(false), { signal });
  // This also hears a form that a script sends, for which there is no submit event.
  navigation.addEventListener('navigate', ({ formData }) => formData && onWrite(true), { signal });
  signal.addEventListener('abort', endTyping);
}
