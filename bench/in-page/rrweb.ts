import { snapshot } from 'rrweb-snapshot';

/** As far as text that could be sent on, which is where our own snapshot ends too. */
export const serialize = (): number => JSON.stringify(snapshot(document)).length;
