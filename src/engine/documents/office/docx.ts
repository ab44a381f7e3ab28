// A Word document's body, as it reads with every tracked change accepted.
import { Flag, type SnapshotWriter } from '../../tree/snapshot.ts';
import { textContent, type ElementNode } from '../../tree/tree.ts';
import { headingLevelOf, readWordStyles, type WordStyle } from './docx-styles.ts';
import {
  childOf,
  childrenOf,
  countOf,
  isOn,
  isTrue,
  localName,
  attributeValue,
  type Relationship,
  type Parts,
} from './parts.ts';
import { inFont, raised, symbolOf } from './symbols.ts';
import { BOLD, writeBlock, writeLineBreak, writeTable, type OfficeCell, type OfficeRow } from './write.ts';

interface Context {
  writer: SnapshotWriter;
  styles: Map<string | undefined, WordStyle>;
  addresses: Map<string | undefined, string>;
}

/** Deleted text, a second copy for older programs, pronunciation guides, and properties. */
const LEFT_OUT = new Set(['del', 'moveFrom', 'Fallback', 'rt', 'pPr', 'rPr', 'tcPr', 'sdtPr', 'sectPr']);
const WRAPPERS = new Set(['sdt', 'sdtContent', 'customXml', 'ins', 'moveTo']);
const CHARACTERS = new Map([
  ['tab', '\t'],
  ['ptab', '\t'],
  ['noBreakHyphen', '-'],
]);
const FIRST_ROW_BIT = 0x20;

/** Children, also those that a content control or a revision wraps. */
function contentOf(parent: ElementNode | undefined, name?: string): ElementNode[] {
  return childrenOf(parent).flatMap((child) => {
    if (WRAPPERS.has(localName(child))) return contentOf(child, name);
    return !name || localName(child) === name ? child : [];
  });
}

function writeChildren(context: Context, parent: ElementNode): void {
  for (const child of childrenOf(parent)) write(context, child);
}

function writeParagraph(context: Context, paragraph: ElementNode): void {
  const properties = childOf(paragraph, 'pPr');
  const id = attributeValue(childOf(properties, 'pStyle'));
  const style = context.styles.get(id);
  const outline = childOf(properties, 'outlineLvl');
  const level = outline ? headingLevelOf(outline) : style?.headingLevel;
  const attributes = id === undefined ? [] : ['data-style', style?.name ?? id];
  if (style?.bold) attributes.push(...BOLD);
  if (level && level > 6) attributes.push('role', 'heading', 'aria-level', String(level));
  const name = level && level <= 6 ? `h${level}` : 'p';
  writeBlock(context.writer, name, { attributes }, () => writeChildren(context, paragraph));
}

function writeInline(
  context: Context,
  element: ElementNode,
  name: string,
  flags = 0,
  attributes?: string[],
): void {
  context.writer.open(name, flags, attributes);
  writeChildren(context, element);
  context.writer.close();
}

function isRaised({ styles }: Context, run: ElementNode | null): boolean {
  const properties = childOf(run ?? undefined, 'rPr');
  const alignment = attributeValue(childOf(properties, 'vertAlign'));
  if (alignment) return alignment === 'superscript';
  return !!styles.get(attributeValue(childOf(properties, 'rStyle')))?.raised;
}

/** The file stores ordinary letters and digits for what a symbol font or a raised position shows as others. */
function writeText(context: Context, element: ElementNode): void {
  const font = attributeValue(childOf(element.parent ?? undefined, 'rPr', 'rFonts'), 'ascii');
  const text = inFont(textContent(element), font);
  context.writer.text(isRaised(context, element.parent) ? raised(text) : text);
}

/** The state of a check box or a list among Word's older form fields. A text field has its text in the body. */
function formFieldText(field: ElementNode): string {
  const [box, list] = [childOf(field, 'checkBox'), childOf(field, 'ddList')];
  if (box) return isOn(childOf(box, 'checked') ?? childOf(box, 'default')) ? '☒' : '☐';
  const chosen = countOf(attributeValue(childOf(list, 'result') ?? childOf(list, 'default')));
  return attributeValue(childrenOf(list, 'listEntry')[chosen]) ?? '';
}

function writeRun(context: Context, run: ElementNode): void {
  const properties = childOf(run, 'rPr');
  const bold =
    isOn(childOf(properties, 'b')) || context.styles.get(attributeValue(childOf(properties, 'rStyle')))?.bold;
  if (isOn(childOf(properties, 'vanish'))) writeInline(context, run, 'span', Flag.hidden);
  else if (isRaised(context, run)) writeInline(context, run, 'sup');
  else if (bold) writeInline(context, run, 'b');
  else writeChildren(context, run);
}

function rowsOf(context: Context, sources: readonly ElementNode[], boldFirstRow: boolean): OfficeRow[] {
  // Word repeats a merged cell in each row that it covers. These are the merges still open, by column.
  let above = new Map<number, OfficeCell>();
  return sources.map((source, index) => {
    let column = countOf(attributeValue(childOf(source, 'trPr', 'gridBefore')));
    const cells: OfficeCell[] = column ? [{ rowSpan: 1, columnSpan: column }] : [];
    const here = new Map<number, OfficeCell>();
    for (const element of contentOf(source, 'tc')) {
      const properties = childOf(element, 'tcPr');
      const continues = (merge: string): boolean =>
        !!childOf(properties, merge) && attributeValue(childOf(properties, merge)) !== 'restart';
      const columnSpan = countOf(attributeValue(childOf(properties, 'gridSpan'))) || 1;
      const merged = continues('vMerge') ? above.get(column) : undefined;
      if (continues('hMerge') && column > 0) {
        if (!continues('vMerge') && cells.length) cells.at(-1)!.columnSpan += columnSpan;
      } else if (merged) {
        merged.rowSpan++;
        here.set(column, merged);
      } else {
        cells.push({ rowSpan: 1, columnSpan, writeContent: () => writeChildren(context, element) });
        here.set(column, cells.at(-1)!);
      }
      column += columnSpan;
    }
    above = here;
    return { cells, attributes: index === 0 && boldFirstRow ? BOLD : [] };
  });
}

function writeWordTable(context: Context, table: ElementNode): void {
  const sources = contentOf(table, 'tr').filter((row) => !childOf(row, 'trPr', 'del'));
  const look = childOf(table, 'tblPr', 'tblLook');
  const wantsFirstRow =
    isTrue(attributeValue(look, 'firstRow')) ||
    !!(Number.parseInt(attributeValue(look) ?? '', 16) & FIRST_ROW_BIT);
  const style = context.styles.get(attributeValue(childOf(table, 'tblPr', 'tblStyle')));
  const firstRecord = sources.findIndex((row) => !isOn(childOf(row, 'trPr', 'tblHeader')));
  writeTable(context.writer, {
    rows: rowsOf(context, sources, wantsFirstRow && !!style?.marksFirstRow),
    // Marking every row to repeat is a common slip, and says nothing.
    headerRows: Math.max(firstRecord, 0),
  });
}

function write(context: Context, element: ElementNode): void {
  const name = localName(element);
  const address = name === 'hyperlink' ? context.addresses.get(attributeValue(element, 'id')) : undefined;
  if (name === 't') writeText(context, element);
  else if (name === 'sym')
    context.writer.text(symbolOf(attributeValue(element, 'char'), attributeValue(element, 'font')));
  else if (name === 'ffData') context.writer.text(formFieldText(element));
  else if (name === 'r') writeRun(context, element);
  else if (name === 'p') writeParagraph(context, element);
  else if (name === 'tbl') writeWordTable(context, element);
  else if (name === 'br' || name === 'cr') writeLineBreak(context.writer);
  else if (CHARACTERS.has(name)) context.writer.text(CHARACTERS.get(name)!);
  else if (address) writeInline(context, element, 'a', 0, ['href', address]);
  // A content control that was never filled in shows a prompt, which is no value.
  else if (name === 'sdt' && isOn(childOf(element, 'sdtPr', 'showingPlcHdr'))) return;
  else if (!LEFT_OUT.has(name)) writeChildren(context, element);
}

/** A row that runs over a page has a break in each of its cells, and counts once. */
function countBreaks(element: ElementNode, isBreak: (element: ElementNode) => boolean): number {
  const counts = childrenOf(element).map((child) => countBreaks(child, isBreak));
  const isRow = localName(element) === 'tr';
  return counts.reduce((a, b) => (isRow ? Math.max(a, b) : a + b), 0) + Number(isBreak(element));
}

const isRenderedBreak = (element: ElementNode): boolean => localName(element) === 'lastRenderedPageBreak';
const isTypedBreak = (element: ElementNode): boolean =>
  localName(element) === 'br' && attributeValue(element, 'type') === 'page';

/** Whether the block's first piece of content is the break. */
function startsWithBreak(
  element: ElementNode,
  isBreak: (element: ElementNode) => boolean,
): boolean | undefined {
  if (isBreak(element) || localName(element) === 't') return isBreak(element);
  for (const child of childrenOf(element)) {
    const starts = startsWithBreak(child, isBreak);
    if (starts !== undefined) return starts;
  }
  return undefined;
}

export function writeDocx(
  writer: SnapshotWriter,
  parts: Parts,
  document: ElementNode,
  links: Relationship[],
): void {
  const stylesPath = links.find(({ type }) => type === 'styles')?.target;
  const context: Context = {
    writer,
    styles: readWordStyles(stylesPath ? parts.read(stylesPath) : undefined),
    addresses: new Map(links.map(({ id, target }) => [id, target])),
  };
  // The file has no pages, but Word notes where they broke when it was saved. Other writers leave only typed breaks.
  const isBreak = countBreaks(document, isRenderedBreak) ? isRenderedBreak : isTypedBreak;
  const pages = new Map<number, ElementNode[]>([[1, []]]);
  let number = 1;
  for (const block of contentOf(childOf(document, 'body'))) {
    const start = number + Number(!!startsWithBreak(block, isBreak));
    (pages.get(start) ?? pages.set(start, []).get(start)!).push(block);
    number += countBreaks(block, isBreak);
  }
  for (const [page, blocks] of pages)
    writeBlock(writer, 'page', { attributes: ['number', String(page)] }, () =>
      blocks.forEach((block) => write(context, block)),
    );
}
