import type { Command } from 'commander';

/** In the order of the help. Each is loaded on demand, so that one command does not pay for the others. */
const COMMANDS: Record<string, () => Promise<Command>> = {
  capture: async () => (await import('./commands/capture.ts')).captureCommand,
  extract: async () => (await import('./commands/extract.ts')).extractCommand,
  crawl: async () => (await import('./commands/crawl.ts')).crawlCommand,
  suggest: async () => (await import('./commands/suggest.ts')).suggestCommand,
  tables: async () => (await import('./commands/tables.ts')).tablesCommand,
  diff: async () => (await import('./commands/diff.ts')).diffCommand,
  merge: async () => (await import('./commands/merge.ts')).mergeCommand,
  verify: async () => (await import('./commands/verify.ts')).verifyCommand,
  import: async () => (await import('./commands/import.ts')).importCommand,
  pair: async () => (await import('./commands/pair.ts')).pairCommand,
  login: async () => (await import('./commands/login.ts')).loginCommand,
  worker: async () => (await import('./commands/worker.ts')).workerCommand,
};

/** The command of that name, or all of them if there is none. */
export function loadCommands(name = ''): Promise<Command[]> {
  const wanted = Object.hasOwn(COMMANDS, name) ? [COMMANDS[name]!] : Object.values(COMMANDS);
  return Promise.all(wanted.map((load) => load()));
}
