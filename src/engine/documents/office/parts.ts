// The XML parts of an Office file and the links between them. Names are compared without their prefixes,
// which differ from writer to writer.
import { at } from '../../refusal.ts';
import { withoutPrefix } from '../../select/names.ts';
import { decodeText } from '../decode.ts';
import { buildTree, type ElementNode } from '../../tree/tree.ts';
import { damagedArchive } from '../unpack.ts';
import { readXml, scanXml, type XmlListener } from '../xml.ts';
import { openZip } from '../zip.ts';

export interface Relationship {
  id: string;
  /** The last word of the relationship's type, such as `styles`. */
  type: string;
  /** A part's path, or an address outside the file. */
  target: string;
}

export class Parts {
  readonly #entry: (name: string) => Uint8Array | undefined;

  constructor(bytes: Uint8Array) {
    this.#entry = openZip(bytes);
  }

  /** The part's root element. */
  read(path: string): ElementNode {
    return this.#parse(path, this.#required(path));
  }

  /** Undefined if there is no such part. */
  text(path: string): string | undefined {
    const bytes = this.#entry(path);
    return bytes && at(path, () => decodeText(bytes));
  }

  /** For parts that may be too large to hold as a tree. */
  scan(path: string, listener: XmlListener): void {
    const bytes = this.#required(path);
    at(path, () => scanXml(decodeText(bytes, { markup: true }), listener));
  }

  /** What a part links to. The empty path is the file itself. */
  links(path: string): Relationship[] {
    const listPath = path.replace(/[^/]*$/, '_rels/$&.rels');
    const bytes = this.#entry(listPath);
    return childrenOf(bytes && this.#parse(listPath, bytes), 'Relationship').map((link) => {
      const target = attributeValue(link, 'Target') ?? '';
      return {
        id: attributeValue(link, 'Id') ?? '',
        type: attributeValue(link, 'Type')?.split('/').at(-1) ?? '',
        target: attributeValue(link, 'TargetMode') === 'External' ? target : resolve(path, target),
      };
    });
  }

  #required(path: string): Uint8Array {
    const bytes = this.#entry(path);
    if (!bytes) throw damagedArchive(`${path} is missing`);
    return bytes;
  }

  #parse(path: string, bytes: Uint8Array): ElementNode {
    return at(path, () => buildTree(readXml(decodeText(bytes, { markup: true }), path)).root);
  }
}

function resolve(from: string, target: string): string {
  const steps = target.startsWith('/') ? [] : from.split('/').slice(0, -1);
  for (const step of target.split('/')) {
    if (step === '..') steps.pop();
    else if (step && step !== '.') steps.push(step);
  }
  return steps.join('/');
}

/** The part that an element names with `r:id`. */
export function linkedPart(links: readonly Relationship[], element: ElementNode): Relationship {
  const { attributes } = element;
  const id = attributes[attributes.findIndex((name, index) => index % 2 === 0 && name.endsWith(':id')) + 1];
  const link = links.find((each) => each.id === id);
  if (!link) throw damagedArchive(`a ${localName(element)} has no content`);
  return link;
}

export const localName = ({ name }: ElementNode): string => withoutPrefix(name);

export function childrenOf(parent: ElementNode | undefined, name?: string): ElementNode[] {
  return (parent?.children ?? []).filter(
    (child): child is ElementNode => child.kind === 'element' && (!name || localName(child) === name),
  );
}

/** The first element down a path of names. */
export function childOf(parent: ElementNode | undefined, ...path: string[]): ElementNode | undefined {
  return path.reduce((element, name) => childrenOf(element, name)[0], parent);
}

export function attributeValue(element: ElementNode | undefined, name = 'val'): string | undefined {
  const attributes = element?.attributes ?? [];
  for (let index = 0; index < attributes.length; index += 2)
    if (withoutPrefix(attributes[index]!) === name) return attributes[index + 1];
  return undefined;
}

export const isTrue = (value: string | undefined): boolean =>
  value === '1' || value === 'true' || value === 'on';

/** A switch such as `<w:b/>` is on unless its value says otherwise. */
export const isOn = (element: ElementNode | undefined): boolean =>
  !!element && isTrue(attributeValue(element) ?? '1');

export function countOf(value: string | undefined): number {
  const count = Number.parseInt(value ?? '', 10);
  return count > 0 ? count : 0;
}

export type AttributeLookup = (localName: string) => string | undefined;

/** Looks up the attributes of a scanned tag. Of two with one local name, the first counts. */
export function attributeIn(attributes: Record<string, { local: string; value: string }>): AttributeLookup {
  const all = Object.values(attributes);
  return (name) => all.find(({ local }) => local === name)?.value;
}
