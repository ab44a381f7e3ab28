import type { Identity } from '../../engine/plan/batch.ts';
import { moment } from './wording.ts';

/** A moment that begins a line. */
export const titleOf = (isoTime: string): string => moment(isoTime).replace(/^today/, 'Today');

/** A version that is a hash is shortened to its first characters. */
export const versionOf = ({ version }: Identity): string =>
  `version ${/^[\da-f]{12}$/.test(version) ? version.slice(0, 6) : version}`;
