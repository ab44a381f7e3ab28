// The built command as its users run it: a process of its own, on files in a folder.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

export const COMMAND = resolve('dist/node/cli.js');

/** Loaded before a process whose memory is measured. The system counts its peak in kibibytes. */
const REPORT_PEAK = `process.on('exit', () => require('fs').writeFileSync('peak', String(process.resourceUsage().maxRSS)));`;

export interface Folder {
  write(name: string, content: string | object): Promise<void>;
  read(name: string): Promise<string>;
  /** Runs Node there. A process that fails must never pass for a quick or a lean one. */
  node(...args: string[]): Promise<void>;
  /** Runs the command, and gives its peak resident size in MB. */
  peakOf(...args: string[]): Promise<number>;
  remove(): Promise<void>;
}

export async function makeFolder(): Promise<Folder> {
  const cwd = await mkdtemp(join(tmpdir(), 'factpin-bench-'));
  const folder: Folder = {
    write: (name, content) =>
      writeFile(join(cwd, name), typeof content === 'string' ? content : JSON.stringify(content)),
    read: (name) => readFile(join(cwd, name), 'utf8'),
    async node(...args) {
      const child = spawn(process.execPath, args, { cwd, stdio: ['ignore', 'ignore', 'pipe'] });
      const [said, [status]] = await Promise.all([child.stderr.toArray(), once(child, 'close')]);
      if (status !== 0) throw new Error(`node ${args.join(' ')} ended with ${status}:\n${said.join('')}`);
    },
    async peakOf(...args) {
      await folder.write('report-peak.cjs', REPORT_PEAK);
      await folder.node('--require', './report-peak.cjs', COMMAND, ...args);
      return (Number(await folder.read('peak')) * 1024) / 1e6;
    },
    remove: () => rm(cwd, { recursive: true }),
  };
  return folder;
}
