import { strFromU8, unzipSync } from 'fflate';
import { SaxesParser } from 'saxes';
import { runOf as runOfBody } from '../formats/testing.ts';

export const runOf = (definition: object, html: string) =>
  runOfBody({ factpin: 1, locale: 'en-GB', ...definition }, html);

/** Each sheet's rows by its name. Text is a string, any other cell its stored number or boolean. */
export async function readWorkbook(blob: Blob) {
  const files = unzipSync(new Uint8Array(await blob.arrayBuffer()));
  const read = (path: string) => {
    const names: string[] = [];
    const rows: unknown[][] = [];
    const parser = new SaxesParser();
    let cell: Record<string, string> = {};
    parser.on('opentag', ({ name, attributes }) => {
      if (name === 'sheet') names.push(attributes.name!);
      if (name === 'row') rows.push([]);
      if (name === 'c') cell = attributes;
    });
    parser.on('text', (text) => {
      if (!cell.r) return;
      const plain = text.replace(/_x([\dA-F]{4})_/g, (_, code) => String.fromCharCode(parseInt(code, 16)));
      rows.at(-1)![cell.r.charCodeAt(0) - 65] = cell.t === 'b' ? text === '1' : cell.t ? plain : Number(text);
    });
    parser.write(strFromU8(files[path]!)).close();
    return { names, rows };
  };
  const parts = new Map(Object.keys(files).map((path) => [path, read(path)]));
  const { names } = parts.get('xl/workbook.xml')!;
  return new Map(names.map((name, index) => [name, parts.get(`xl/worksheets/sheet${index + 1}.xml`)!.rows]));
}
