import { captureCommand } from './capture.ts';
import { crawlCommand } from './crawl.ts';
import { diffCommand } from './diff.ts';
import { extractCommand } from './extract.ts';
import { importCommand } from './import.ts';
import { loginCommand } from './login.ts';
import { pairCommand } from './pair.ts';
import { suggestCommand } from './suggest.ts';
import { tablesCommand } from './tables.ts';
import { verifyCommand } from './verify.ts';
import { workerCommand } from './worker.ts';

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
