// npm runs this before it packs the project, as it does for an install from a git URL. It runs on bare Node.
import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { sep } from 'node:path';

const { npm_command: command, INIT_CWD: calledIn = '.' } = process.env;

// npm also runs it after `npm ci` in the project, and before `npx factpin` there. Neither needs a new build.
const isInside = (realpathSync(calledIn) + sep).startsWith(realpathSync('.') + sep);
if (!isInside || ['pack', 'publish'].includes(command)) {
  // Standard output is npm's, for the name of the tarball.
  const options = { shell: true, stdio: ['ignore', 2, 2] };
  process.exit(spawnSync('node scripts/install-packages.mjs && npm run -s build', options).status ?? 1);
}
