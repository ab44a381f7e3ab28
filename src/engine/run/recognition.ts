// What a run says of text that was recognised in a picture. Any of it may be misread, unless sums confirm it.
import type { Fact } from '../plan/batch.ts';
import { figure } from '../wording.ts';
import type { Issue } from './run.ts';
import type { Findings } from './verdict.ts';

export const isRecognised = ({ evidences }: Fact): boolean =>
  evidences.some(({ location }) => location?.recognition);

export const isUnsure = ({ evidences }: Fact): boolean =>
  evidences.some(({ location }) => location?.recognition === 'unsure');

/** `unsure` is the number of values that are marked, and `sums` is what the check of the balances found. */
export function recognitionDoubts(unsure: number, sums: Findings, url: string): Issue[] {
  const isProved = sums.checks.some(({ code }) => code === 'amounts_proved');
  const recognised: Issue = {
    code: 'text_recognised',
    message: 'The text was recognised in a scan or picture, and may be misread.',
    url,
  };
  const message = `${unsure === 1 ? '1 value is' : `${figure(unsure)} values are`} marked as unsure. Compare ${unsure === 1 ? 'it' : 'them'} with the picture.`;
  const marked: Issue[] = unsure ? [{ code: 'values_unsure', message, url }] : [];
  return isProved ? marked : [...marked, recognised];
}
