#!/usr/bin/env node
import module from 'node:module';

// From Node 22.8 on, the compiled code is kept for the next start.
(module as { enableCompileCache?: () => void }).enableCompileCache?.();

// Some dependencies `require` an ES module. A Node that cannot do so would crash on loading them, so they load later.
if (process.features.require_module) await import('./program.ts');
else {
  console.error(`Factpin needs Node 20.19, or 22.12 or later, and this is ${process.versions.node}.`);
  process.exitCode = 2;
}
