import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readHtml } from '../../engine/documents/html/read.ts';
import { buildTree } from '../../engine/tree/tree.ts';
import { cite } from './citation.ts';

const PARAGRAPH = '/html/body/p';

function cited(html, wording, location) {
  const evidence = { url: '', observedAt: '', wording, location };
  const citation = cite(buildTree(readHtml(html, 'https://a.test/')), [evidence]);
  const marks = [...citation.spans].flatMap(([node, spans]) =>
    spans.map(({ start, end }) => node.text.slice(start, end)),
  );
  return { ...citation, marks };
}

test('marks exactly the quoted code points, however the text is split among elements', () => {
  const piece = fc
    .array(fc.constantFrom('a', 'b', '🙂', 'e\u0301'), { minLength: 1 })
    .map((all) => all.join(''));
  fc.assert(
    fc.property(fc.array(piece, { minLength: 1 }), fc.nat(), fc.nat(), (pieces, from, length) => {
      const points = Array.from(pieces.join(''));
      const offset = from % points.length;
      const wording = points.slice(offset, offset + 1 + (length % points.length)).join('');
      const html = `<p>${pieces.map((each) => `<b>${each}</b>`).join('')}</p>`;
      expect(cited(html, wording, { nodePath: PARAGRAPH, offset }).marks.join('')).toBe(wording);
    }),
  );
});

test('marks the element, and no words, where the quote could mean two places or is not at its offset', () => {
  for (const location of [{}, { offset: 1 }]) {
    const { marks, whole } = cited('<p>12 of 12</p>', '12', { nodePath: PARAGRAPH, ...location });
    expect([marks, whole.size]).toEqual([[], 1]);
  }
  expect(cited('<p>3 of 12</p>', '12', { nodePath: PARAGRAPH }).marks).toEqual(['12']);
});
