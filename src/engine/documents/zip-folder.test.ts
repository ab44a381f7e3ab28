import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { survivesDamageIn } from './testing.ts';
import { filesInZip } from './zip-folder.ts';

const contents = async (bytes: Uint8Array) => filesInZip(bytes).map(({ read }) => read());

test('a zip of documents survives damage', () => {
  const file = Buffer.from('Item,Price\nTea,3\n');
  return survivesDamageIn(zipSync({ 'a/1.csv': file, 'a/2.csv': [file, { level: 0 }] }), contents);
});

test('a file in it that unpacks past the limit is refused, whatever size it claims', async () => {
  const zip = Buffer.from(zipSync({ 'a.csv': new Uint8Array(101_000_000) }, { level: 1 }));
  await expect(contents(zip)).rejects.toThrow(/100 MB/);
  zip.writeUInt32LE(10, zip.lastIndexOf('PK\x01\x02') + 24);
  await expect(contents(zip)).rejects.toThrow(/100 MB/);
}, 60_000);

test('one file that is listed a thousand times is refused', async () => {
  const zip = Buffer.from(zipSync({ 'a.csv': new Uint8Array(1_000_000) }));
  const [entry, end] = [zip.lastIndexOf('PK\x01\x02'), zip.lastIndexOf('PK\x05\x06')];
  const listed = [zip.subarray(0, entry), ...Array(1000).fill(zip.subarray(entry, end)), zip.subarray(end)];
  await expect(contents(Buffer.concat(listed))).rejects.toThrow(/overlap/);
});
