// Options that several commands share.
import { InvalidArgumentError, Option } from 'commander';
import { POLITE } from '../../engine/job/requests/retry.ts';
import type { ExportFormat } from '../../engine/export/export.ts';

export const FORMAT_NAMES: readonly ExportFormat[] = ['json', 'jsonl', 'csv', 'xlsx', 'md'];

export interface OutputOptions {
  format?: ExportFormat;
  out?: string;
  records?: string;
  region?: string;
}

export interface DocumentOptions {
  url?: string;
  encoding?: string;
  password?: string;
}

export interface PaceOptions {
  delay: number;
  concurrency: number;
}

export const wholeNumber =
  (least: number, most: number) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };

export function address(text: string): string {
  if (!URL.canParse(text))
    throw new InvalidArgumentError('Give a whole address, such as https://example.com/page.');
  return new URL(text).href;
}

export const formatOption = (): Option =>
  new Option('-f, --format <format>', "what to write (default: by --out's ending, else json)").choices(
    FORMAT_NAMES,
  );
export const outOption = (): Option =>
  new Option('-o, --out <file>', 'write to this file, not to standard output');
export const recordsOption = (): Option =>
  new Option('--records <name>', 'the record to write, where a flat format holds only one');
export const regionOption = (): Option =>
  new Option('--region <tag>', 'write CSV for the spreadsheet programs of a region, such as de-DE').argParser(
    (tag) => {
      try {
        if (Intl.NumberFormat.supportedLocalesOf(tag).length) return tag;
      } catch {
        // A tag that is not well formed gets the same advice as an unknown one.
      }
      throw new InvalidArgumentError('Give a language tag, such as de-DE.');
    },
  );
export const urlOption = (): Option =>
  new Option('--url <url>', 'the address that the document came from').argParser(address);
export const encodingOption = (): Option =>
  new Option('--encoding <label>', "the document's encoding, such as windows-1252");
export const passwordOption = (): Option =>
  new Option('--password <password>', 'the password of a protected PDF (default: ask)')
    .env('FACTPIN_PASSWORD')
    .argParser((password) => {
      // `ps` shows the title in place of the arguments.
      process.title = 'factpin';
      return password;
    });
export const allowHostOption = (): Option =>
  new Option('--allow-host <host>', 'allow this host too; may be repeated').argParser(
    (host, hosts: string[] | undefined) => [...(hosts ?? []), host],
  );
export const profileOption = (): Option =>
  new Option('--profile <name>', "the headless browser's profile (default: default)");
export const delayOption = (): Option =>
  new Option('--delay <ms>', 'the least time between two requests to a host')
    .argParser(wholeNumber(0, 3_600_000))
    .default(POLITE.delayMs);
export const concurrencyOption = (): Option =>
  new Option('--concurrency <pages>', 'how many pages to load at once')
    .argParser(wholeNumber(1, 64))
    .default(POLITE.concurrency);
