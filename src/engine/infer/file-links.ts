// The links of a page that seem to lead to a file that can be read. Only opening one tells for sure.
import { linkTarget } from '../addresses.ts';
import { Page } from '../plan/page.ts';
import type { TextMatch } from '../plan/plan.ts';
import { readVisible } from '../plan/sources/sources.ts';
import { attributeOf, isElement, isHidden, type Tree } from '../tree/tree.ts';

export interface FileLink {
  url: string;
  /** The link's words. It is empty for a link that has none. */
  label: string;
}

const ENDING = /[./=](pdf|docx|xlsx?|ods|[ct]sv|jsonl?|pptx|xml|rss|atom)(?=$|[&#?])/i;
const MEDIA_TYPE = /pdf|officedocument|ms-excel|spreadsheet|csv|(\/|rss\+|atom\+)xml/i;
const WORDS = /\b(PDF|Excel|XLSX?|ODS|CSV|DOCX|PPTX|XML|RSS)\b/;
/** A longer text that has one of the words is a headline about it. */
const LONGEST_WORDING = 30;

export function fileLinks(tree: Tree): FileLink[] {
  const page = new Page(tree, '', '');
  const links = new Map<string, FileLink>();
  for (const node of tree.nodes) {
    if (!isElement(node) || !/^(a|embed|object|iframe)$/.test(node.name) || isHidden(node)) continue;
    const [href, type = '', download, title] = [
      attributeOf(node, 'href') ?? attributeOf(node, 'src') ?? attributeOf(node, 'data'),
      attributeOf(node, 'type'),
      attributeOf(node, 'download'),
      attributeOf(node, 'aria-label') ?? attributeOf(node, 'title'),
    ];
    const url = href && !href.startsWith('#') && linkTarget(href, page.baseUrlAt(node));
    if (!url || links.has(url)) continue;
    const words = node.name === 'a' && (readVisible(page, { node }) as TextMatch).words.text;
    const label = words || title || '';
    const isNamed = label.length <= LONGEST_WORDING && WORDS.test(label);
    if (ENDING.test(url) || ENDING.test(download ?? '') || MEDIA_TYPE.test(type) || isNamed)
      links.set(url, { url, label });
  }
  return [...links.values()];
}
