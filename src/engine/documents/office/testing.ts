// The smallest Office files that hold a given piece of XML.
import { strToU8, zipSync } from 'fflate';
import { readDocument } from '../open.ts';
import { buildTree } from '../../tree/tree.ts';

const NAMESPACES = ['w', 'r', 'a', 'p', 'mc'].map((prefix) => `xmlns:${prefix}="urn:${prefix}"`).join(' ');
const part = (root: string, content: string, attributes = '') =>
  `<?xml version="1.0"?><${root} ${NAMESPACES} ${attributes}>${content}</${root}>`;
const links = (...list: [type: string, target: string][]) =>
  part(
    'Relationships',
    list
      .map(
        ([type, target], index) => `<Relationship Id="r${index}" Type="urn:x/${type}" Target="${target}"/>`,
      )
      .join(''),
  );

export const zip = (files: Record<string, string>) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])));

export const fileTree = async (bytes: Uint8Array) =>
  buildTree(await readDocument({ bytes, url: 'file:///test' }));

export const docx = (body: string, styles = '') =>
  zip({
    '_rels/.rels': links(['officeDocument', 'word/document.xml']),
    'word/document.xml': part('w:document', `<w:body>${body}</w:body>`),
    'word/_rels/document.xml.rels': links(['styles', 'styles.xml']),
    'word/styles.xml': part('w:styles', styles),
  });

/** `order` lists the slide files in the order in which they are shown. */
export const pptx = (slides: string[], order: number[]) =>
  zip({
    '_rels/.rels': links(['officeDocument', '/ppt/presentation.xml']),
    'ppt/presentation.xml': part(
      'p:presentation',
      `<p:sldIdLst>${order.map((index) => `<p:sldId id="256" r:id="r${index}"/>`).join('')}</p:sldIdLst>`,
    ),
    'ppt/_rels/presentation.xml.rels': links(
      ...slides.map((_, index): [string, string] => ['slide', `slides/${index}.xml`]),
    ),
    ...Object.fromEntries(slides.map((slide, index) => [`ppt/slides/${index}.xml`, part('p:sld', slide)])),
  });

/** A text starting with `*` is bold, and a pair is a number with its format: a pattern or a built-in id. */
export type TestCell = string | number | null | [value: number, format: string | number];

export interface TestSheet {
  rows?: TestCell[][];
  /** Further `row` elements, and what stands before and after the cells. */
  rawRows?: string;
  before?: string;
  after?: string;
  hiddenRows?: number[];
  state?: string;
  /** The attributes of a range that is formatted as a table. */
  table?: string;
}

export function xlsx(sheets: TestSheet[], { strings = '', properties = '' } = {}) {
  const formats: (string | number)[] = [];
  const cell = (value: TestCell) => {
    if (value === null) return '<c/>';
    if (typeof value === 'number') return `<c><v>${value}</v></c>`;
    if (Array.isArray(value)) return `<c s="${formats.push(value[1]) + 1}"><v>${value[0]}</v></c>`;
    return `<c t="inlineStr" s="${Number(value.startsWith('*'))}"><is><t>${value.replace(/^\*/, '')}</t></is></c>`;
  };
  const files: Record<string, string> = {};
  for (const [
    index,
    { rows = [], rawRows = '', before = '', after = '', hiddenRows, table },
  ] of sheets.entries()) {
    const data = rows.map(
      (row, at) => `<row hidden="${!!hiddenRows?.includes(at + 1)}">${row.map(cell).join('')}</row>`,
    );
    files[`xl/sheets/${index}.xml`] = part(
      'worksheet',
      `${before}<sheetData>${data.join('')}${rawRows}</sheetData>${after}`,
    );
    if (!table) continue;
    files[`xl/sheets/_rels/${index}.xml.rels`] = links(['table', `../tables/${index}.xml`]);
    files[`xl/tables/${index}.xml`] = part('table', '', table);
  }
  const patterns = formats.map((code, at) => `<numFmt numFmtId="${200 + at}" formatCode='${code}'/>`);
  const styles = formats.map((code, at) => `<xf numFmtId="${typeof code === 'number' ? code : 200 + at}"/>`);
  const entries = sheets.map(
    ({ state = 'visible' }, at) => `<sheet name="S${at}" state="${state}" r:id="r${at + 2}"/>`,
  );
  return zip({
    ...files,
    '_rels/.rels': links(['officeDocument', 'xl/workbook.xml']),
    'xl/workbook.xml': part('workbook', `<workbookPr ${properties}/><sheets>${entries.join('')}</sheets>`),
    'xl/_rels/workbook.xml.rels': links(
      ['styles', 'styles.xml'],
      ['sharedStrings', 'strings.xml'],
      ...sheets.map((_, at): [string, string] => ['worksheet', `sheets/${at}.xml`]),
    ),
    'xl/strings.xml': part('sst', strings),
    'xl/styles.xml': part(
      'styleSheet',
      `<numFmts>${patterns.join('')}</numFmts><fonts><font/><font><b/></font></fonts>` +
        `<cellXfs><xf/><xf fontId="1"/>${styles.join('')}</cellXfs>`,
    ),
  });
}
