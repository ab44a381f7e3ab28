import { Command, CommanderError } from 'commander';
import { description, version } from '../../../package.json';
import { Refusal } from '../../engine/refusal.ts';
import { recognition } from '../io/reader.ts';
import { loadCommands } from './commands.ts';
import { EXIT, say } from './output.ts';

const program = new Command('factpin').description(description).version(version).exitOverride();
program.addHelpText(
  'after',
  '\nExit status: 0 complete; 1 incomplete, with the result still written; 2 refused.',
);
for (const command of await loadCommands(process.argv[2]))
  program.addCommand(command.copyInheritedSettings(program));

if (process.stderr.isTTY)
  recognition.on('page', ({ page, pages }) => say(`Recognising text: page ${page} of ${pages}`));

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode && EXIT.refused;
  } else if ((error as NodeJS.ErrnoException).code !== 'EPIPE') {
    // Node's own status for an exception is 1, which would pass a bug off as an incomplete result.
    say(
      error instanceof Refusal ? error.message : `Factpin has a bug here:\n${String((error as Error).stack)}`,
    );
    process.exitCode = EXIT.refused;
  }
}
