// The options that give a run its addresses or search terms.
import { Option } from 'commander';
import type { ListKind } from '../../engine/job/inputs/given-list.ts';
import type { Definition } from '../../engine/run/definition.ts';
import type { GivenInputs } from '../../engine/run/for-each.ts';
import { inFile, readBytes } from '../io/files.ts';
import { address } from './options.ts';
import { listInFile } from '../../engine/job/inputs/list-file.ts';

export interface InputOptions {
  address?: string[];
  addresses?: string;
  term?: string[];
  terms?: string;
}

export const addressOption = (): Option =>
  new Option('--address <url>', 'read the list at this address, as one input; may be repeated').argParser(
    (typed, earlier: string[] | undefined) => [...(earlier ?? []), address(typed)],
  );
export const addressesOption = (): Option =>
  new Option('--addresses <file>', 'the same for each address in a text file, a CSV file or a workbook');
export const termOption = (): Option =>
  new Option('--term <text>', 'search for this, as the definition says; may be repeated').argParser(
    (typed, earlier: string[] | undefined) => [...(earlier ?? []), typed],
  );
export const termsOption = (): Option => new Option('--terms <file>', 'the same for each term in a file');

async function readList(path: string, kind: ListKind): Promise<string[]> {
  const bytes = await readBytes(path, 'documentBytes');
  return inFile(path, () => listInFile(bytes, path, kind));
}

export async function givenInputs(
  { crawlPlan }: Definition,
  options: InputOptions,
): Promise<GivenInputs | undefined> {
  const gather = async (
    type: ListKind['type'],
    typed?: string[],
    path?: string,
  ): Promise<string[] | undefined> => {
    const column = crawlPlan?.forEach?.find((level) => level.type === type)?.column;
    return path === undefined ? typed : [...(typed ?? []), ...(await readList(path, { type, column }))];
  };
  const addresses = await gather('address', options.address, options.addresses);
  const terms = await gather('term', options.term, options.terms);
  return (addresses ?? terms) && { addresses, terms };
}
