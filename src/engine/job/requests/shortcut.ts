/**
 * Fetching a page is much faster than showing it, but runs no script and applies no style sheet. So a fetched page
 * counts only after a fetch has given the same rows as a tab, and only while its rows are made of markup that a tab
 * has been seen to show.
 */
import type { Page } from '../../plan/page.ts';
import type { PageResult } from '../../run/crawl-plan.ts';
import { resolvePath } from '../../tree/path.ts';
import { isElement, isHidden, type ElementNode, type TreeNode } from '../../tree/tree.ts';
import { countOf, type View } from '../tab/view.ts';

/** What a style sheet could tell the element by. Digits are left out, or each row would have a class of its own. */
function addTraits(traits: Set<string>, { name, attributes }: ElementNode): void {
  traits.add(name);
  for (let index = 0; index < attributes.length; index += 2) {
    const [key, value] = [attributes[index]!, attributes[index + 1]!];
    if (key !== 'class' && key !== 'id') traits.add(`${name}[${key}]`);
    else for (const word of value.split(/\s+/)) traits.add(`${name} ${key} ${word.replace(/\d+/g, '0')}`);
  }
}

/** The traits of the shown elements in and around the rows or, on a page without rows, the cited elements. */
function shownTraits({ tree, rows }: Page, { batch }: PageResult): Set<string> {
  const hasRows = rows.length > 0 && rows[0] !== tree.root;
  const cited = (): TreeNode[] =>
    batch.facts
      .flatMap(({ evidences }) => evidences)
      .flatMap(({ location }) => (location?.nodePath && resolvePath(tree, location.nodePath)?.node) || []);
  const traits = new Set<string>();
  const passed = new Set<TreeNode>();
  for (const node of hasRows ? rows : cited()) {
    if (passed.has(node)) continue;
    for (let index = node.index; index < node.end; index++) {
      const inner = tree.nodes[index]!;
      if (isElement(inner) && !isHidden(inner)) addTraits(traits, inner);
    }
    passed.add(node);
    // Scripts add classes to the root and the body, which hide no single row.
    for (let outer = node.parent; outer?.parent?.parent && !passed.has(outer); outer = outer.parent) {
      passed.add(outer);
      addTraits(traits, outer);
    }
  }
  return traits;
}

const summaryOf = (result: PageResult): string =>
  JSON.stringify([result.digest, countOf(result), result.next.length, result.links.length]);

/** Whether fetching may stand in for the tab, for one type of page. */
export class FetchShortcut {
  /** Undefined until a page has been both shown and fetched. */
  isProven: boolean | undefined;
  readonly #traits = new Set<string>();
  /** What a tab lacked too, so that its absence is no sign of scripts. */
  readonly #missing = new Set<string>();

  /** Holds a fetch of a page against the tab's view of the same page. Without a fetched view, it was refused. */
  compare(shown: View, fetched: View | undefined): void {
    this.isProven = !!fetched && !shown.result.empty && summaryOf(shown.result) === summaryOf(fetched.result);
    if (!this.isProven) return;
    for (const trait of shownTraits(shown.source!.page, shown.result)) this.#traits.add(trait);
    for (const part of shown.result.missing) this.#missing.add(part);
  }

  /** Whether a fetched page is enough like those that were compared. A file has no scripts or style sheets. */
  accepts({ result, source }: View): boolean {
    if (source!.page.tree.snapshot.kind !== 'html') return true;
    if (source!.page.tree.snapshot.isCutOff) return false;
    if (!this.isProven || result.empty || result.missing.some((part) => !this.#missing.has(part)))
      return false;
    return [...shownTraits(source!.page, result)].every((trait) => this.#traits.has(trait));
  }
}
