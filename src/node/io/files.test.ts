import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { visibleText } from '../../engine/tree/mapped-text.ts';
import { buildTree } from '../../engine/tree/tree.ts';
import { readDocumentFile } from './files.ts';

test('a page obeys the sheets in and below its folder, and no others', async () => {
  const root = mkdtempSync(join(tmpdir(), 'factpin-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  mkdirSync(join(root, 'saved', 'My page_files'), { recursive: true });
  writeFileSync(join(root, 'saved', 'My page_files', 'site.css'), '.a{display:none}');
  writeFileSync(join(root, 'outside.css'), '.b{display:none}');
  const links = ['./My page_files/site.css?v=2', '../outside.css', 'missing.css'].map(
    (href) => `<link rel=stylesheet href="${href}">`,
  );
  const path = join(root, 'saved', 'My page.html');
  writeFileSync(path, `${links.join('')}<p class=a>A<p class=b>B`);
  const { snapshot } = await readDocumentFile(path, { url: 'https://shop.example/' });
  expect(visibleText(buildTree(snapshot).root)).toBe('B');
});
