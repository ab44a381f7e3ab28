import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { compileDefinition } from '../../engine/formats/compile.ts';
import { readSource } from './source.ts';

const root = mkdtempSync(join(tmpdir(), 'factpin-source-'));
const folder = join(root, 'configs');
mkdirSync(folder);
writeFileSync(join(root, 'page.html'), '<p>outside');
symlinkSync(join(root, 'page.html'), join(folder, 'link.html'));
afterAll(() => rmSync(root, { recursive: true }));

const from = (source: object) =>
  compileDefinition({
    parser: { type: 'HTML' },
    rules: [{ type: 'css', field: 'p', required: true, selector: 'p' }],
    source,
  });

test.each(['../page.html', 'link.html'])('%s is read only under a root that holds it', async (path) => {
  await expect(readSource(from({ type: 'file', path }), { folder })).rejects.toThrow('--root');
  expect((await readSource(from({ type: 'file', path }), { folder, root })).snapshot.nodes).toContain(
    'outside',
  );
});

test('a web source follows a redirect on its host and honours the charset', async () => {
  const server = createServer((request, response) => {
    if (request.url === '/old') response.writeHead(302, { location: '/new' }).end();
    else
      response
        .writeHead(200, { 'content-type': 'text/html; charset=iso-8859-1' })
        .end(Buffer.from('<p>Café', 'latin1'));
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', () => listening(null)));
  const origin = `http://127.0.0.1:${(server.address() as any).port}`;
  const { snapshot } = await readSource(from({ type: 'web', url: `${origin}/old`, render: 'http' }), {
    folder,
  }).finally(() => server.close());
  expect(snapshot).toMatchObject({ url: `${origin}/new`, nodes: expect.arrayContaining(['Café']) });
});
