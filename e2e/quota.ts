import { cp, readFile, writeFile } from 'node:fs/promises';

/** Chrome holds an extension with `unlimitedStorage` to the disk alone, and ignores a quota that is set for it. */
export async function copyWithQuota(folder: string) {
  await cp('dist/extension', folder, { recursive: true });
  const manifest = JSON.parse(await readFile(`${folder}/manifest.json`, 'utf8'));
  manifest.permissions = manifest.permissions.filter((name) => name !== 'unlimitedStorage');
  await writeFile(`${folder}/manifest.json`, JSON.stringify(manifest));
  return folder;
}
