import { addressOfDocument, contentType, rootElement } from '../dom.ts';

/**
 * A frame's place among the tab's frames, such as `/0/2`. A parent and its child of another origin work it out
 * alike, with no message that the page could see or forge. A frame in a shadow root has no index, and gets `?`.
 */
export function framePath(frame: Window): string {
  const { parent } = frame;
  if (!parent || parent === frame) return '';
  let index = parent.length - 1;
  while (index >= 0 && parent[index] !== frame) index--;
  return `${framePath(parent)}/${index < 0 ? '?' : index}`;
}

export function isHtml(document: Document): boolean {
  return /html/.test(contentType(document)) && rootElement(document) !== null;
}

/** False for a file shown by a viewer, and for the blank document of a frame that has yet to load. */
export function showsItsPage(frame: HTMLIFrameElement, document: Document): boolean {
  return isHtml(document) && !(addressOfDocument(document) === 'about:blank' && /^https?:/.test(frame.src));
}
