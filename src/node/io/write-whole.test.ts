import { chmodSync, existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { commandLine } from '../cli/testing.ts';
import { checkWritable, writeWhole } from './write-whole.ts';

const { file } = commandLine();

test('a file keeps its old content until the new one is whole, and also if that fails', async () => {
  const path = file('rows.csv', 'old');
  function* failing() {
    yield 'half';
    expect(readFileSync(path, 'utf8')).toBe('old');
    throw new Error('No more.');
  }
  await expect(writeWhole(path, failing())).rejects.toThrow('No more.');
  expect(readFileSync(path, 'utf8')).toBe('old');
  expect(readdirSync(dirname(path))).toEqual(['rows.csv']);
});

test.skipIf(process.platform === 'win32')(
  'a link stays a link, and a private file stays private',
  async () => {
    const path = file('private.csv', 'old');
    chmodSync(path, 0o600);
    symlinkSync(path, `${path}.link`);
    await writeWhole(`${path}.link`, ['new']);
    expect(lstatSync(`${path}.link`).isSymbolicLink()).toBe(true);
    expect([readFileSync(path, 'utf8'), statSync(path).mode & 0o777]).toEqual(['new', 0o600]);
  },
);

test('checking a path leaves no empty file that could pass for a result', async () => {
  const folder = dirname(file('other', ''));
  await checkWritable(`${folder}/later.csv`);
  expect(existsSync(`${folder}/later.csv`)).toBe(false);
  await expect(checkWritable(folder)).rejects.toThrow('This is a folder');
  await expect(checkWritable(`${folder}/none/rows.csv`)).rejects.toThrow('no such file or folder');
});
