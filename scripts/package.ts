// `npm run package`: the built extension as a zip for the Chrome Web Store. An argument names another folder.
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { zipSync } from 'fflate';

const BUILT = 'dist/extension';
const folder = process.argv[2] ?? 'out';

const files: Record<string, Uint8Array> = { LICENSE: readFileSync('LICENSE') };
for (const name of readdirSync(BUILT, { recursive: true, encoding: 'utf8' }).sort()) {
  const path = join(BUILT, name);
  if (statSync(path).isFile()) files[name.replaceAll(sep, '/')] = readFileSync(path);
}

// The store gives the extension a key of its own, and refuses a manifest that has one.
const { key: _key, ...manifest } = JSON.parse(readFileSync(join(BUILT, 'manifest.json'), 'utf8')) as {
  key: string;
  version: string;
};
files['manifest.json'] = Buffer.from(JSON.stringify(manifest, null, 2));

const path = join(folder, `factpin-${manifest.version}.zip`);
mkdirSync(folder, { recursive: true });
// With a fixed time, the same build gives the same bytes.
writeFileSync(path, zipSync(files, { level: 9, mtime: '2000-01-01T12:00' }));
console.log(path);
