import fc from 'fast-check';
import { expect, test } from 'vitest';
import { visibleText } from '../tree/mapped-text.ts';
import { buildTree, textContent } from '../tree/tree.ts';
import { readXml } from './xml.ts';

const rootOf = (source: string) => buildTree(readXml(source, 'file:///feed.xml')).root;

test('names and namespace declarations stay as written', () => {
  expect(rootOf('<g:Item xmlns:g="urn:g" g:Id="1"/>')).toMatchObject({
    name: 'g:Item',
    attributes: ['xmlns:g', 'urn:g', 'g:Id', '1'],
  });
});

test('CDATA is text, and a DOCTYPE in it or in a comment is no DTD', () => {
  const { children } = rootOf(
    '\n<?xml version="1.0"?>\n<!-- <!DOCTYPE a> --><a>x &amp; <![CDATA[<!DOCTYPE html>]]></a>\n',
  );
  expect(children).toMatchObject([{ text: 'x & <!DOCTYPE html>' }]);
});

test('elements part words, except for markup inside one', () => {
  expect(visibleText(rootOf('<r><a>Tea</a><b>3</b><name>H<sub>2</sub>O</name></r>'))).toBe('Tea 3 H2O');
});

test.each([
  ['<!DOCTYPE a [<!ENTITY x "y">]><a>&x;</a>', /DTD/],
  ['<!DOCTYPE a [<!ATTLIST a unit CDATA "kg">]><a/>', /DTD/],
  ['<!DOCTYPE a SYSTEM "a.dtd"><a>&x;</a>', /undefined entity/],
  ['\n\n<a>\n<b></a>', /^line 4, column 7: .*not well formed/],
  ['<a><b>cut', /unclosed tag/],
  ['<a>&nbsp;</a>', /undefined entity/],
  ['<g:a/>', /prefix/],
  ['<a>'.repeat(1025), /1,024 levels/],
  ['', /root element/],
])('refusal %#', (source, message) => expect(() => rootOf(source)).toThrow(message));

test('any text comes back from its character references', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), (text) => {
      const escaped = Array.from(text, (character) => `&#${character.codePointAt(0)};`).join('');
      const root = rootOf(`<a b="${escaped}">${escaped}</a>`);
      expect([textContent(root), root.attributes[1]]).toEqual([text, text]);
    }),
  );
});
