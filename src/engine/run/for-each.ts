// The `forEach` key: the inputs that one definition is run over. Each level nests inside the one before it.
import type { z } from 'zod';
import { Refusal } from '../refusal.ts';
import type { InputLabel, InputParams } from './inputs.ts';
import { digestOf } from './join/digests.ts';
import { figure, quoted } from '../wording.ts';
import type { levelSchema } from './level-schema.ts';

/** In one run, over all levels. */
export const MAX_INPUTS = 10_000;
export const MAX_LEVELS = 4;

export type Level = z.infer<typeof levelSchema>;

/** Lists that a caller gives for one run, in place of the definition's `values`. */
export interface GivenInputs {
  /** A definition without a level of addresses is given one. */
  addresses?: string[];
  terms?: string[];
}

/** The level is reached by opening an address, and nothing is chosen on the page. */
export const isByAddress = (level: Level): boolean =>
  level.type === 'address' || (level.type === 'term' && level.template !== undefined);

/** Whether any of its inputs begins at an address of its own. */
export const givesAddresses = (level: Level): boolean =>
  isByAddress(level) || (level.type === 'view' && level.views.some(({ url }) => url));

/** Where an input of the level begins, if not at `start`. */
export function addressOf(level: Level, label: string, start?: string): string | undefined {
  if (level.type === 'address') return URL.parse(label)?.href;
  if (level.type === 'view') return level.views.find((view) => view.label === label)?.url;
  if (level.type !== 'term' || level.template === undefined) return undefined;
  return URL.parse(level.template.replaceAll('{term}', encodeURIComponent(label)), start)?.href;
}

/** The labels of a level that are known without a page. One that is listed twice is read once. */
export function listedBy(level: Level): string[] | undefined {
  if (level.type === 'view') return level.views.map(({ label }) => label);
  return level.type === 'address' || level.type === 'term' ? [...new Set(level.values)] : undefined;
}

/** Those of the offered labels that are read. */
export function wantedOf(level: Level, offered: readonly string[]): string[] {
  const { only, except } =
    level.type === 'option' || level.type === 'link' ? level : { only: undefined, except: undefined };
  return offered.filter((label) => (only?.includes(label) ?? true) && !except?.includes(label));
}

/** The addresses that the levels name, as far as they are known without a start page. */
export function namedAddresses([first]: readonly Level[]): string[] {
  return first ? (listedBy(first) ?? []).flatMap((label) => addressOf(first, label) ?? []) : [];
}

export const columnOf = ({ column = 'View' }: Level): string => column;

export const paramsOf = (levels: readonly Level[], labels: readonly string[]): InputParams =>
  Object.fromEntries(labels.map((label, depth) => [columnOf(levels[depth]!), label]));

/** The id comes from the labels, so that it stays the same when a retry finds further inputs before this one. */
export const labelOf = (params: InputParams): InputLabel => ({
  params,
  id: digestOf(Object.values(params)).slice(0, 12),
});

export function checkAddresses(addresses: readonly string[], placeOf: (index: number) => string): void {
  for (const [index, address] of addresses.entries()) {
    const url = URL.parse(address);
    if (url?.username || url?.password)
      throw new Refusal(
        'bad_url',
        'The address holds a user name or password. Remove it, and sign in instead.',
        placeOf(index),
      );
    if (!url || !/^https?:$/.test(url.protocol))
      throw new Refusal(
        'bad_url',
        `${quoted(address)} is not an address. Give a whole one, with http:// or https://.`,
        placeOf(index),
      );
  }
}

export const tooManyInputs = (count: number): string =>
  `There are ${figure(count)} inputs, and one run reads at most ${figure(MAX_INPUTS)}. Take fewer at a time.`;

/** Before a run begins: a list that the definition leaves to its caller must have been given. */
export function checkListed(levels: readonly Level[]): void {
  const type = levels.find((level) => listedBy(level)?.length === 0)?.type;
  const key = type === 'address' ? 'addresses' : 'terms';
  if (type)
    throw new Refusal(
      'bad_option',
      `There are no ${key} to read. Put them in "values", or give them with --${key}.`,
    );
}
