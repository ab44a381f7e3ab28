// Files that repeat one piece. Each is read or refused in a time that grows with its length, and not with its square.
import { expect, test } from 'vitest';
import { Refusal } from '../refusal.ts';
import { readDocument } from './open.ts';

const LENGTH = 300_000;
const style = (css: string) => `<style>i{display:none}${css}</style><p>a`;
const part = (type: string, body: string, headers = '') =>
  `--b\r\nContent-Type: ${type}\r\n${headers}\r\n${body}\r\n`;
const mhtml = (parts: string) =>
  `MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary="b"\r\n\r\n${parts}--b--\r\n`;
const workbook = (rows: string) =>
  `<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"
  xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet><Table>${rows}</Table></Worksheet></Workbook>`;
const cell = (attributes: string) => `<Cell ${attributes}><Data ss:Type="Number">1</Data></Cell>`;

const SHAPES: [string, (body: string) => string, string[], string?][] = [
  ['CSV', (body) => `a,b\n${body}`, ['"', '",', '\n', ' ', 'a\n\n', 'a,b\n', 'a\n1,2\n\n', '="'], 'text/csv'],
  ['JSON', (body) => `[${body}1]`, ['[],', '{},', '{"a":[{}]},', ' ', '"\\u0041",', '1'], 'application/json'],
  ['JSON Lines', (body) => `{}\n${body}`, ['{}\n', '\n', '[1]\n', '{\n'], 'application/jsonl'],
  [
    'a style sheet',
    style,
    ['{', 'p{', '/*', '"', 'url(', '@media a{', '@layer a{', ' ', '@import ', 'p{display:none}'],
  ],
  ['a nested rule', (body) => style(`p{${body}{display:none}}`), [',', '&', '(', ':is(', 'p ', ';', ' ']],
  ['a media query', (body) => style(`@media ${body}{p{display:none}}`), ['(', ' ', ',', 'and ', '1']],
  [
    'an MHTML page',
    (body) => mhtml(part('text/html', body, 'Content-Transfer-Encoding: quoted-printable\r\n')),
    ['=', ' ', '=\r\n', '--b', '\r\n'],
  ],
  [
    'an MHTML header',
    (body) => mhtml(part('text/html', '<p>a', `X: ${body}\r\n`)),
    [' ', '\r\n ', ';', '\r\nA: b'],
  ],
  ['MHTML parts', (body) => mhtml(part('text/html', '<p>a') + body), [part('text/css', '@import "a";')]],
  [
    'an MHTML sheet',
    (body) =>
      mhtml(
        part('text/html', '<link rel=stylesheet href=http://a.example/a>') +
          part('text/css', body, 'Content-Location: http://a.example/a\r\n'),
      ),
    ['@import "a";', '@import a', '@import ', ' '],
  ],
  [
    'Excel 2003 XML',
    workbook,
    [
      `<Row ss:Index="1000000">${cell('ss:Index="16000"')}</Row>`,
      `<Row>${cell('ss:MergeAcross="16000" ss:MergeDown="1000000"')}</Row>`,
      `<Row ss:Span="1000000" ss:Hidden="1">${cell('')}</Row>`,
      '<Column ss:Span="1000000000" ss:Hidden="1"/>',
    ],
  ],
];

test.each(
  SHAPES.flatMap(([name, wrap, pieces, type]) => pieces.map((piece) => ({ name, wrap, piece, type }))),
)('$name with $piece over and over', { timeout: 60_000 }, async ({ wrap, piece, type }) => {
  const bytes = Buffer.from(wrap(piece.repeat(LENGTH / piece.length)));
  const start = process.cpuUsage();
  await readDocument({ bytes, url: 'file:///test', mimeType: type }).catch((error) =>
    expect(error).toBeInstanceOf(Refusal),
  );
  expect(process.cpuUsage(start).user / 1000).toBeLessThan(5000);
});
