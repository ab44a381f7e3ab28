import { captureCommand } from './commands/capture.ts';
import { crawlCommand } from './commands/crawl.ts';
import { diffCommand } from './commands/diff.ts';
import { extractCommand } from './commands/extract.ts';
import { importCommand } from './commands/import.ts';
import { loginCommand } from './commands/login.ts';
import { pairCommand } from './commands/pair.ts';
import { suggestCommand } from './commands/suggest.ts';
import { tablesCommand } from './commands/tables.ts';
import { verifyCommand } from './commands/verify.ts';
import { workerCommand } from './commands/worker.ts';

export const COMMANDS = [
  captureCommand,
  extractCommand,
  crawlCommand,
  suggestCommand,
  tablesCommand,
  diffCommand,
  verifyCommand,
  importCommand,
  pairCommand,
  loginCommand,
  workerCommand,
];
