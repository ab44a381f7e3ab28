// XML to a snapshot. Names stay as written, and `xmlns` attributes stay in the tree for XPath to resolve.
import { SaxesParser, type SaxesAttributeNS } from 'saxes';
import { Refusal } from '../refusal.ts';
import { Flag, SnapshotWriter, type Snapshot } from '../tree/snapshot.ts';
import { isBlank } from '../tree/spaces.ts';

/** Markup that may stand inside a word, as in `H<sub>2</sub>O`. Every other element parts words. */
const INLINE_NAMES = /^(\w+:)?(a|b|i|u|em|strong|span|sub|sup)$/;

export interface XmlListener {
  open(tag: { name: string; local: string; attributes: Record<string, SaxesAttributeNS> }): void;
  /** Text or CDATA, in as many pieces as the source has. */
  text(text: string): void;
  close(tag: { local: string }): void;
  doctype?(): void;
}

/** An outside DTD is never fetched. Between the brackets, only entities and default values need quotes. */
function changesContent(doctype: string): boolean {
  const subset = /\[([^]*)/.exec(doctype)?.[1] ?? '';
  return /["']|<!ENTITY/i.test(subset.replace(/<!--[^]*?(-->|$)/g, ''));
}

/** Reports a well-formed document piece by piece, and refuses any other. */
export function scanXml(source: string, listener: XmlListener): void {
  // Servers often print a line break ahead of the declaration, where the standard allows nothing.
  const lead = /^\s*/.exec(source)![0];
  const parser = new SaxesParser({ xmlns: true });
  const place = (): string => {
    const leadLines = lead.split('\n');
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
  parser.on('doctype', (declaration) => {
    if (changesContent(declaration)) {
      const reason = 'XML whose DTD declares entities or default values is not read.';
      throw new Refusal(
        'dtd',
        `${reason} Write them out, as "xmllint --noent --dtdattr --dropdtd" does.`,
        place(),
      );
    }
    listener.doctype?.();
  });
  parser.on('opentag', (tag) => listener.open(tag));
  parser.on('text', (text) => listener.text(text));
  parser.on('cdata', (text) => listener.text(text));
  parser.on('closetag', (tag) => listener.close(tag));
  parser.write(source.slice(lead.length)).close();
}

export function readXml(source: string, url: string): Snapshot {
  const writer = new SnapshotWriter('xml', url);
  let text = '';
  const endText = (): void => {
    if (text && writer.snapshot.nodes.length) writer.text(text);
    text = '';
  };
  scanXml(source, {
    doctype() {
      writer.snapshot.hasDoctype = true;
    },
    open({ name, attributes }) {
      const inline = INLINE_NAMES.test(name) && !isBlank(text);
      endText();
      const pairs = Object.values(attributes).flatMap((attribute) => [attribute.name, attribute.value]);
      writer.open(name, inline ? 0 : Flag.block, pairs);
    },
    text(more) {
      text += more;
    },
    close() {
      endText();
      writer.close();
    },
  });
  return writer.snapshot;
}
