// Installs the packages when they are missing or differ from the lock file. It runs on bare Node.
import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync, readFileSync } from 'node:fs';

function isStale() {
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
  // npm writes this file last, so an install that was cut short has none.
  if (!existsSync('node_modules/.package-lock.json')) return true;
  const installed = JSON.parse(readFileSync('node_modules/.package-lock.json', 'utf8')).packages;
  return Object.entries(packages).some(([path, { version, optional }]) => {
    // Optional packages are mostly builds for other systems.
    if (path === '' || (optional && !installed[path])) return false;
    return installed[path]?.version !== version || !existsSync(path);
  });
}

// Some dependencies `require` an ES module, which Node 21 and Node 22 before 22.12 cannot do.
if (!process.features.require_module) {
  console.error(`Factpin needs Node 20.19, or 22.12 or later, and this is ${process.versions.node}.`);
  process.exit(1);
}

// A linked node_modules belongs to another checkout, and `npm ci` would empty it.
const linked = lstatSync('node_modules', { throwIfNoEntry: false })?.isSymbolicLink();
if (!linked && isStale()) {
  console.error('Installing packages…');
  const command = 'npm ci --include=dev --no-audit --no-fund --loglevel=error';
  process.exit(spawnSync(command, { shell: true, stdio: 'inherit' }).status ?? 1);
}
