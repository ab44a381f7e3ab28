// Brings the generated tables of the reference up to date.
import { readdirSync, writeFileSync } from 'node:fs';
import { withTables } from './tables.ts';

for (const name of readdirSync('docs/reference')) {
  const path = `docs/reference/${name}`;
  writeFileSync(path, await withTables(path));
}
