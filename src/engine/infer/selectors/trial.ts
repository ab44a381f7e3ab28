import { compileCss } from '../../select/css.ts';
import type { PartName } from '../../tree/text-parts.ts';
import { contains, isElement, type ElementNode } from '../../tree/tree.ts';
import { firstFrom, sampleOf } from '../page-index/relations.ts';
import { cssOf, matches, needsRealRun, poolOf, type Path } from './paths.ts';
import type { Member } from '../page-index/slots.ts';
import type { PageIndex } from '../page-index/page-index.ts';

export interface Wanted extends PartName {
  members: readonly Member[];
  attribute?: string;
  /** The element's own text, without that of its children. */
  ownText?: boolean;
  repeats?: boolean;
  rejected?: ReadonlySet<ElementNode>;
}

export function readValue(
  pageIndex: PageIndex,
  element: ElementNode,
  { attribute, ownText, line, except, label }: Omit<Wanted, 'members'>,
): string {
  if (line || label) return pageIndex.part(element, { line, except, label });
  if (!ownText) return pageIndex.read(element, attribute);
  let text = '';
  for (const child of element.children)
    if (!isElement(child) && pageIndex.textLength(child)) text += (text && ' ') + pageIndex.text(child);
  return text;
}

/** Tries paths against the items, as the evaluator would read them. */
export class Trial {
  readonly #pageIndex: PageIndex;
  readonly #wanted: Wanted;
  readonly #scopes: Member[];
  readonly #expected: (Member[] | undefined)[] = [];
  /** The last match that spoilt a path. */
  stray: ElementNode | undefined;

  constructor(pageIndex: PageIndex, scopes: Member[], wanted: Wanted) {
    [this.#pageIndex, this.#scopes, this.#wanted] = [pageIndex, scopes, wanted];
    for (const member of wanted.members) (this.#expected[member.row] ??= []).push(member);
  }

  /** `generous` lets the path find a value in items where none was asked for. */
  run(path: Path, generous: boolean, first = false): Member[] | undefined {
    const [pageIndex, wanted] = [this.#pageIndex, this.#wanted];
    const pool = poolOf(path);
    const members: Member[] = [];
    this.stray = undefined;
    let at = firstFrom(pool, this.#scopes[0]!.element.index);
    for (const { row, element: scope } of this.#scopes) {
      const expected = this.#expected[row];
      let value = expected && readValue(pageIndex, expected[0]!.element, wanted);
      let [found, hit] = [0, false];
      if (at < pool.length && (pool[at]!.index < scope.index || (at && pool[at - 1]!.index >= scope.index)))
        at = firstFrom(pool, scope.index);
      for (; at < pool.length && pool[at]!.index < scope.end && !(first && found); at++) {
        const element = pool[at]!;
        const read = matches(pageIndex, path, element, scope) && readValue(pageIndex, element, wanted);
        if (!read) continue;
        const right =
          wanted.repeats && expected
            ? expected[found]?.element === element
            : (expected || generous) && read === (value ??= read);
        if (!right || wanted.rejected?.has(element)) return void (this.stray = element);
        const meant =
          !expected ||
          expected.some((member) => contains(member.element, element) || contains(element, member.element));
        // Over many items, a second element with the same value is a copy. In a few, it may be chance.
        if (!meant && this.#scopes.length < 3 && !wanted.attribute) return void (this.stray = element);
        hit ||= meant;
        if (!found++ || wanted.repeats) members.push({ row, element });
      }
      if (expected && (!hit || (wanted.repeats && found < expected.length))) return undefined;
    }
    return members;
  }

  /** Runs the written selector, to confirm in a few items what the index said of all. */
  confirms(path: Path, members: readonly Member[], first: boolean): boolean {
    if (!needsRealRun(path)) return true;
    const compiled = compileCss(cssOf(path));
    const read = (element: ElementNode): string => readValue(this.#pageIndex, element, this.#wanted);
    return sampleOf(this.#scopes, 3).every(({ row, element: scope }) => {
      const found = compiled.all(this.#pageIndex.tree, scope).map(read).filter(Boolean);
      const values = new Set(
        members.filter((member) => member.row === row).map(({ element }) => read(element)),
      );
      return (
        found.length >= values.size && (first ? found.slice(0, 1) : found).every((value) => values.has(value))
      );
    });
  }
}
