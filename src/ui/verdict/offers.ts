import type { pagedDefinition } from '../../model/paged-definition.ts';
import { callBackground } from '../../protocol/panel.ts';

/** Asks what a saved page could add to a definition. */
export const offersOn =
  (snapshot = ''): Parameters<typeof pagedDefinition>[2] =>
  (text) =>
    callBackground('findOffers', { text, snapshot });
