import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { visibleText } from '../../tree/mapped-text.ts';
import { buildTree } from '../../tree/tree.ts';
import { readDocument } from '../open.ts';
import { survivesDamage } from '../testing.ts';

const read = (source: string) => readDocument({ bytes: Buffer.from(source, 'latin1'), url: 'file:///page' });
const textOf = async (source: string) => visibleText(buildTree(await read(source)).root);
const BODY = '<p id=a class="x md:on">A <b>B</b></p><p class=x style="display:block">C</p><p>D</p>';

test.each([
  ['.x{display:none}', 'C D'],
  ['.x{display:none!important}', 'D'],
  ['#a{display:block} p.x{display:none}', 'A B C D'],
  ['p{display:none} p{display:flex}', 'A B C D'],
  ['.x{visibility:hidden} b{visibility:visible}', 'B D'],
  ['@media print{p{display:none}} @media (max-width:600px){p{display:none}}', 'A B C D'],
  ['p{display:none} @media screen and (min-width:48em){.md\\:on{display:block}}', 'A B C'],
  ['@layer u{p{display:none} .md\\:on{@media (width >= 48rem){display:block}}}', 'A B C'],
  ['p{display:block} @layer u{#a{display:none}}', 'A B C D'],
  ['@media (hover:none){p{display:none}}', 'A B C D'],
  ['#a{color:red; b{display:none}}', 'A C D'],
  ['p::before, p:hover, b{display:none}', 'A C D'],
  ['/* p{display:none} */ i{content:"}p{display:none"} @keyframes k{to{display:none}}', 'A B C D'],
  ['body{display:none}', 'A B C D'],
])('%s leaves %s', async (css, text) => expect(await textOf(`<style>${css}</style>${BODY}`)).toBe(text));

test('a sheet for print, for pages without scripts, or of a shadow root hides nothing in the page', async () => {
  const hide = '<style>p{display:none}</style>';
  const shadow = `<div><template shadowrootmode=open>${hide}<p>E</p></template></div>`;
  const head = `${hide.replace('>', ' media=print>')}<noscript>${hide}</noscript>`;
  expect(await textOf(head + BODY + shadow)).toBe('A B C D');
});

test('any style sheet is read, and only ever hides', async () => {
  const pieces = fc.constantFrom(
    ...'{ } { } ; , ( ) " \\ /* */ & > ~ [ ] p b .x #a * :is( :not( :has( :nth-child( @media @layer @import url( not and'.split(
      ' ',
    ),
    ' ',
    '{display:none}',
    'display:block',
    'visibility:hidden',
    '!important',
    '(min-width:1e9em)',
  );
  await fc.assert(
    fc.asyncProperty(fc.array(pieces, { maxLength: 40, size: 'max' }), async (css) => {
      expect(await textOf(`<style>${css.join('')} i{display:none}</style>${BODY}`)).toMatch(
        /^A? ?B? ?C? ?D?$/,
      );
    }),
  );
});

describe('MHTML', () => {
  const part = (type: string, location: string, encoding: string, body: string) =>
    `--b\r\nContent-Type: ${type}\r\nContent-Transfer-Encoding: ${encoding}\r\nContent-Location: ${location}\r\n\r\n${body}\r\n`;
  const page =
    '<meta charset=3Dlatin1><link rel=3Dstylesheet href=3Da.css><p>Caf=E9 ope=\r\nn<p class=3Doff>closed';
  const FILE =
    'MIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n\tboundary="b"\r\n\r\n' +
    part('text/html', 'https://shop.example/list/', 'quoted-printable', page) +
    part('text/css', 'https://shop.example/list/a.css', '8bit', '@import url("../b.css");') +
    part('text/css', 'https://shop.example/b.css', 'base64', btoa('.off{display:none}')) +
    '--b--\r\n';

  test('is read with its encoding, address and style sheets', async () => {
    expect(await textOf(FILE)).toBe('Café open');
    expect(await read(FILE)).toMatchObject({ kind: 'html', url: 'https://shop.example/list/' });
  });

  test('with spaces at its line ends reads the same, and with bare returns is refused', async () => {
    expect(await textOf(FILE.replaceAll('\r\n', ' \r\n'))).toBe('Café open');
    await expect(read(FILE.replaceAll('\n', ''))).rejects.toThrow(/damaged/);
  });

  test('survives damage', () => survivesDamage(Buffer.from(FILE)));
});
