import type { FactpinDefinition } from '../../engine/formats/factpin/schema.ts';
import { isLocal, type OpenedDocument } from '../../protocol/documents.ts';
import { fileName } from '../kit/wording.ts';

/**
 * A file has no heading to be named after. And a definition without an address would be offered on every web
 * page, so one that is made on a file of the user's says that it is for files.
 */
export function madeFor(
  { url, kind }: OpenedDocument,
  definition: FactpinDefinition,
  part?: string,
): FactpinDefinition {
  const name = kind === 'html' ? definition.name! : fileName(url).replace(/(?<=.)\.\w+$/, '');
  return {
    ...definition,
    name: part ? `${name}, ${part}` : name,
    ...(isLocal(url) && { match: { urls: ['file:///*'] } }),
  };
}
