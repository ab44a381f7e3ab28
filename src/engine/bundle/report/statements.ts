/**
 * What a report states, apart from its wording and style, which any release may change. The selectors below and
 * the amounts in sample.ts and rows.ts are part of the bundle format: changing them needs a new bundle version.
 */
import { readDocument } from '../../documents/open.ts';
import { compileCss } from '../../select/css.ts';
import { visibleText } from '../../tree/mapped-text.ts';
import { attributeOf, buildTree, isHidden, type Tree } from '../../tree/tree.ts';
import { quoted } from '../compare.ts';
import { POLICY } from './report.ts';

const STATEMENTS = {
  name: compileCss('h1'),
  verdict: compileCss('main > p > .verdict, .findings li:not(.more)'),
  source: compileCss('dl > dd:first-of-type'),
  columns: compileCss('thead th + th'),
  values: compileCss('td, .card b'),
  quotes: compileCss('.card mark'),
};
const FIRST_IN_HEAD = compileCss('head > meta:first-child + meta[http-equiv="Content-Security-Policy" i]');
/** What the policy does not stop, or could not stop ahead of it. */
const ACTIVE = compileCss(
  'script, iframe, frame, object, embed, form, meta[http-equiv=refresh i], a:not([href^="#"])',
);

/** The report's style sheet hides each card until it is opened, and what a card says counts all the same. */
async function treeOf(report: Uint8Array): Promise<Tree> {
  const unstyled = new TextDecoder().decode(report).replace(/<style(?=[\s/>])/gi, '<style media="print" ');
  const bytes = new TextEncoder().encode(unstyled);
  return buildTree(
    await readDocument({ bytes, url: 'file:///report.html', mimeType: 'text/html; charset=utf-8' }),
  );
}

/** How the report `held` departs from `given`, which this release has made from the rest of the bundle. */
export async function reportDifference(held: Uint8Array, given: Uint8Array): Promise<string | undefined> {
  const trees = [await treeOf(held), await treeOf(given)] as const;
  const [policy] = FIRST_IN_HEAD.all(trees[0]);
  if (!policy || attributeOf(policy, 'content') !== POLICY || ACTIVE.all(trees[0]).length)
    return 'It could run a script, or lead to another page. A report does neither.';
  for (const [part, css] of Object.entries(STATEMENTS)) {
    const [said, due] = trees.map((tree) =>
      css.all(tree).flatMap((element) => (isHidden(element) ? [] : visibleText(element))),
    ) as [string[], string[]];
    const at = (said.length > due.length ? said : due).findIndex((_, index) => said[index] !== due[index]);
    const show = (text?: string): string => (text === undefined ? 'nothing' : quoted(text));
    if (at >= 0)
      return `For the ${part} it says ${show(said[at])}, but the rest of the bundle gives ${show(due[at])}.`;
  }
  return undefined;
}
