import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Command } from 'commander';
import { afterAll, vi } from 'vitest';
import { Refusal } from '../../engine/refusal.ts';

/** A folder for the calling test file, and a way to run commands on it as the program does. */
export function commandLine() {
  const folder = mkdtempSync(join(tmpdir(), 'factpin-command-'));
  afterAll(() => rmSync(folder, { recursive: true }));

  function file(name: string, content: unknown) {
    const isRaw = typeof content === 'string' || content instanceof Uint8Array;
    writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content));
    return join(folder, name);
  }

  async function run(command: Command, ...args: string[]) {
    let said = '';
    const stderr = vi.spyOn(process.stderr, 'write').mockImplementation((text) => !!(said += String(text)));
    const out = file('out', '');
    try {
      await command.parseAsync([...args, '--out', out], { from: 'user' });
      return { output: readFileSync(out, 'utf8'), status: process.exitCode ?? 0, said };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { output: '', status: 2, said: error.message };
    } finally {
      stderr.mockRestore();
      process.exitCode = undefined;
    }
  }
  return { file, run };
}
