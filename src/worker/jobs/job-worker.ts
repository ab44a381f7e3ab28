// The Worker in which runs are made and stored; see protocol/job.ts.
import { runCommand, stopCommand } from './commands.ts';
import { startCrawl, steerCrawl } from './crawls.ts';
import { serve } from './port.ts';
import { readAhead } from './read-ahead.ts';

serve({ runCommand, readAhead, stopCommand, startCrawl, steerCrawl });
