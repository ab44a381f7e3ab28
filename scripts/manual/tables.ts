// The manual's tables that are made from the code, so that they cannot fall behind it.
import { readFileSync } from 'node:fs';
import type { Option } from 'commander';
import { format, resolveConfig } from 'prettier';
import { z } from 'zod';
import { loadCommands } from '../../src/node/cli/commands.ts';

const COMMANDS = await loadCommands();

const code = (text: string): string => `\`${text}\``;
const sentence = (text: string): string => text.replace(/^./, (first) => first.toUpperCase());

function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [header, header.map(() => '-'), ...rows].map(line).join('\n');
}

/** Help text has no markup, so its options, placeholders and quoted keys get theirs here. */
const marked = (text: string): string =>
  sentence(text).replace(/--[a-z-]+|\{[^}]*\}|\/\(.*\/|"([^"]+)"/g, (all, quoted?: string) =>
    code(quoted ?? all),
  );

const objectSchema = z.object({
  properties: z.record(z.string(), z.object({ description: z.string().optional() })),
});

function keysOf(part?: 'field' | 'record'): string {
  const schema: unknown = JSON.parse(readFileSync('schemas/factpin.schema.json', 'utf8'));
  const parts = z.object({ $defs: z.record(z.string(), z.unknown()) }).parse(schema).$defs;
  const rows = Object.entries(objectSchema.parse(part ? parts[part] : schema).properties)
    .filter(([key]) => !key.startsWith('$'))
    .map(([key, { description }]) => {
      if (!description) throw new Error(`The key "${key}" has no description. Give its schema one.`);
      return [code(key), marked(description)];
    });
  return table(['Key', 'Meaning'], rows);
}

/** The codes that have a comment above them, between two declarations of `codes.ts`. */
function codesOf(from: string, to: string): string {
  const source = readFileSync('src/engine/codes.ts', 'utf8');
  const declared = source.slice(source.indexOf(from), source.indexOf(to));
  const rows = [...declared.matchAll(/\/\/ (.*)\n[ |]*'(\w+)'/g)].map(([, meaning, name]) => [
    code(name!),
    meaning!,
  ]);
  return table(
    ['Code', 'Meaning'],
    rows.toSorted(([a], [b]) => (a! < b! ? -1 : 1)),
  );
}

function commands(): string {
  const rows = COMMANDS.map((command) => [
    code(`${command.name()} ${command.usage().replace('[options]', '').trim()}`.trim()),
    marked(command.description()),
  ]);
  return table(['Command', 'Does'], rows);
}

function meaningOf({ description, argChoices, defaultValue, envVar }: Option): string {
  const notes = [
    argChoices?.map(code).join(', '),
    defaultValue !== undefined && `default: ${String(defaultValue)}`,
    envVar && `or set ${code(envVar)}`,
  ].filter(Boolean);
  return [marked(description), ...notes].join('; ');
}

function options(): string {
  const users = new Map<string, string[]>();
  for (const command of COMMANDS)
    for (const option of command.options) {
      const row = JSON.stringify([code(option.flags), meaningOf(option)]);
      users.set(row, [...(users.get(row) ?? []), code(command.name())]);
    }
  const rows = [...users].map(([row, names]) => [...(JSON.parse(row) as string[]), names.join(', ')]);
  const nameOf = ([flags]: string[]): string => flags!.slice(flags!.indexOf('--'));
  return table(
    ['Option', 'Meaning', 'In'],
    rows.toSorted((a, b) => nameOf(a).localeCompare(nameOf(b), 'en')),
  );
}

const TABLES: Record<string, () => string> = {
  'keys of the definition': () => keysOf(),
  'keys of a field': () => keysOf('field'),
  'keys of a record': () => keysOf('record'),
  'codes of refusals': () => codesOf('type InputCode', 'type RefusalCode'),
  'codes of resolutions': () => codesOf('type ResolutionCode', 'type IssueCode'),
  'codes of issues': () => codesOf('type IssueCode', 'function isTransient'),
  commands,
  options,
};

/** A page as it should be, with each part from `<!-- generated: NAME -->` to `<!-- end -->` made anew. */
export async function withTables(path: string): Promise<string> {
  const text = readFileSync(path, 'utf8').replace(
    /(<!-- generated: (.*) -->)[^]*?(<!-- end -->)/g,
    (_, start: string, name: string, end: string) => `${start}\n\n${TABLES[name]!()}\n\n${end}`,
  );
  return format(text, { ...(await resolveConfig(path)), filepath: path });
}
