// A form's controls shadow its properties: with <input name="firstChild">, `form.firstChild` is that input,
// in our isolated world too. So nodes of the page are read through their prototypes.
/* oxlint-disable typescript/unbound-method */

function getter<Owner extends object, Name extends keyof Owner>(prototype: Owner, name: Name) {
  const get = Object.getOwnPropertyDescriptor(prototype, name)!.get!;
  return Function.prototype.call.bind(get) as (node: Owner) => Owner[Name];
}

function method<Owner, Arguments extends unknown[], Value>(
  owned: (this: Owner, ...rest: Arguments) => Value,
) {
  return Function.prototype.call.bind(owned) as (node: Node, ...rest: Arguments) => Value;
}

export const nodeType = getter(Node.prototype, 'nodeType');
export const firstChild = getter(Node.prototype, 'firstChild');
export const nextSibling = getter(Node.prototype, 'nextSibling');
export const parentNode = getter(Node.prototype, 'parentNode');
export const parentElement = getter(Node.prototype, 'parentElement');
export const isConnected = getter(Node.prototype, 'isConnected');
export const ownerDocument = getter(Node.prototype, 'ownerDocument');
export const textContent = getter(Node.prototype, 'textContent');
export const localName = getter(Element.prototype, 'localName');
export const namespaceOf = getter(Element.prototype, 'namespaceURI');
export const children = getter(Element.prototype, 'children');
export const assignedSlot = getter(Element.prototype, 'assignedSlot');
export const openShadowRoot = getter(Element.prototype, 'shadowRoot');
export const rootElement = getter(Document.prototype, 'documentElement');
export const windowOf = getter(Document.prototype, 'defaultView');
export const addressOfDocument = getter(Document.prototype, 'URL');
export const contentType = getter(Document.prototype, 'contentType');
export const readyState = getter(Document.prototype, 'readyState');

export const attributeNames = method(Element.prototype.getAttributeNames);
export const attribute = method(Element.prototype.getAttribute);
export const matches = method<Element, [string], boolean>(Element.prototype.matches);
export const contains = method(Node.prototype.contains);
export const checkVisibility = method(Element.prototype.checkVisibility);
export const boxOf = method(Element.prototype.getBoundingClientRect);
export const scrollIntoView = method(Element.prototype.scrollIntoView);
export const animate = method(Element.prototype.animate);
export const rootOf = method(Node.prototype.getRootNode);
export const dispatch = method(EventTarget.prototype.dispatchEvent);

export const isHtml = (element: Element): boolean => namespaceOf(element) === 'http://www.w3.org/1999/xhtml';

/** Open or closed. Chrome gives it only for HTML elements. */
export const anyShadowRoot = (element: Element): ShadowRoot | null =>
  isHtml(element) ? chrome.dom.openOrClosedShadowRoot(element as HTMLElement) : null;
