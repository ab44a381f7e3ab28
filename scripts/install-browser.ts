// Makes sure that there is a browser to load the extension into.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { findChrome } from '../src/node/browser/find.ts';

const isDebianRoot = process.getuid?.() === 0 && existsSync('/etc/debian_version');
// Ubuntu's package of that name is only a stub for a snap.
const isUbuntu = existsSync('/etc/lsb-release');

const PLAYWRIGHT = `playwright install ${isDebianRoot ? '--with-deps ' : ''}--no-shell chromium`;
const DEBIAN = 'apt-get update -q && apt-get install -y -q chromium';

for (const command of isDebianRoot && !isUbuntu ? [DEBIAN, PLAYWRIGHT] : [PLAYWRIGHT]) {
  if (findChrome()) break;
  console.error(`No Chrome or Chromium was found. Running: ${command}`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  spawnSync(command, { shell: true, stdio: 'inherit', env });
}

if (!findChrome()) {
  console.error(
    'No browser could be installed. Install Google Chrome, or set FACTPIN_CHROME to where it is.',
  );
  process.exit(1);
}
