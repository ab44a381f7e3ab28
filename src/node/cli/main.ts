#!/usr/bin/env node
// Some dependencies `require` an ES module. A Node that cannot do so would crash on loading them, so they load later.
if (process.features.require_module) await import('./program.ts');
else {
  console.error(`Factpin needs Node 20.19, or 22.12 or later, and this is ${process.versions.node}.`);
  process.exitCode = 2;
}

export {};
