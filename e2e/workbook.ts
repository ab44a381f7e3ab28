import { strFromU8, unzipSync } from 'fflate';

/** A sheet by its number, with text cells as strings and number cells as numbers. */
export function sheetOf(bytes, number = 1) {
  const files = unzipSync(bytes);
  const all = (xml, pattern) => [...xml.matchAll(pattern)];
  const untagged = (xml) => xml.replace(/<[^>]+>/g, '');
  const shared = all(strFromU8(files['xl/sharedStrings.xml'] ?? new Uint8Array()), /<si>(.*?)<\/si>/gs);
  return all(strFromU8(files[`xl/worksheets/sheet${number}.xml`]), /<row[^>]*>(.*?)<\/row>/gs).map(
    ([, row]) =>
      all(row, /<c ([^>]*)>(.*?)<\/c>/gs).map(([, attributes, content]) => {
        if (attributes.includes('t="s"')) return untagged(shared[untagged(content)][1]);
        return /t="(inlineStr|str)"/.test(attributes) ? untagged(content) : Number(untagged(content));
      }),
  );
}
