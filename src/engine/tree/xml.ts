// XML to a snapshot. Names stay as written, and `xmlns` attributes stay in the tree for XPath to resolve.
import { SaxesParser } from 'saxes';
import { Refusal } from '../refusal.ts';
import { Flag, SnapshotWriter, type Snapshot } from './snapshot.ts';
import { isBlank } from './spaces.ts';

/** Markup that may stand inside a word, as in `H<sub>2</sub>O`. Every other element parts words. */
const INLINE_NAMES = /^(\w+:)?(a|b|i|u|em|strong|span|sub|sup)$/;

export function readXml(source: string, url: string): Snapshot {
  // Servers often print a line break ahead of the declaration, where the standard allows nothing.
  const lead = /^\ufeff?\s*/.exec(source)![0];
  const leadLines = lead.split('\n');
  const parser = new SaxesParser({ xmlns: true });
  const place = (): string => {
    const column = parser.column + (parser.line === 1 ? leadLines.at(-1)!.length : 0);
    return `line ${parser.line + leadLines.length - 1}, column ${column}`;
  };
  parser.on('error', ({ message }) => {
    const cause = message.replace(/^\d+:\d+: |\.$/g, '');
    throw new Refusal(
      'bad_xml',
      `The XML is not well formed: ${cause}. Mend it, or fetch it again.`,
      place(),
    );
  });
  parser.on('doctype', () => {
    throw new Refusal('dtd', 'XML with a DTD is not read. Remove the <!DOCTYPE> declaration.', place());
  });

  const writer = new SnapshotWriter('xml', url);
  let level = 0;
  let text = '';
  const endText = (): void => {
    if (text && level) writer.text(text);
    text = '';
  };
  const addText = (more: string): void => void (text += more);
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('opentag', ({ name, attributes }) => {
    const afterWords = !isBlank(text);
    endText();
    const pairs = Object.values(attributes).flatMap((attribute) => [attribute.name, attribute.value]);
    writer.open(name, INLINE_NAMES.test(name) && afterWords ? 0 : Flag.block, pairs);
    level++;
  });
  parser.on('closetag', () => {
    endText();
    writer.close();
    level--;
  });
  parser.write(source.slice(lead.length)).close();
  return writer.snapshot;
}
