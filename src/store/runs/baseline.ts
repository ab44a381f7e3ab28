// Looks up a definition's earlier runs at one place, at a cost that does not grow with the rest of the history.
import { withoutTokens } from '../../engine/address-tokens.ts';
import type { Transaction } from '../database.ts';
import type { RunHeader } from '../../model/run-header.ts';
import {
  goodRunsBefore,
  isWhole,
  pageOf,
  type DefinitionId,
  type RunContext,
} from '../../model/run-history.ts';
import { isDraft } from '../../model/versions.ts';

/** Sorts after any address and any date. */
const END = '\uffff';

const at = ({ engine, parser_id }: DefinitionId, url: string, before = END): IDBKeyRange =>
  IDBKeyRange.bound([engine, parser_id, url], [engine, parser_id, url, before]);

const startingWith = ({ engine, parser_id }: DefinitionId, start: string): IDBKeyRange =>
  IDBKeyRange.bound([engine, parser_id, start], [engine, parser_id, start + END]);

async function lastIn(transaction: Transaction, range: IDBKeyRange): Promise<RunHeader | undefined> {
  return (await transaction.placed<RunHeader>(range).next()).value as RunHeader | undefined;
}

export function lastRunAt(
  transaction: Transaction,
  family: DefinitionId,
  url: string,
): Promise<RunHeader | undefined> {
  return lastIn(transaction, at(family, url));
}

export async function hasRunOn(
  transaction: Transaction,
  family: DefinitionId,
  origin: string,
): Promise<boolean> {
  return !!(await lastIn(transaction, startingWith(family, `${origin}/`)));
}

export async function baselineOf(transaction: Transaction, run: RunContext): Promise<RunHeader['baseline']> {
  // A draft is made from the page as it is now, so the site cannot have changed under it.
  if (isDraft(run.definition)) return undefined;
  const page = pageOf(run.url);
  const latest = async (): Promise<RunHeader[]> => {
    const runs: RunHeader[] = [];
    let found: RunHeader | undefined;
    for await (const each of transaction.placed<RunHeader>(at(run.definition, page, run.startedAt))) {
      // The readings of one capture share its date.
      if (found && each.startedAt < found.startedAt) break;
      runs.push(each);
      found ??= goodRunsBefore([each], run).find(isWhole);
    }
    return runs;
  };
  // The index has addresses as they were, with their fragments and their tokens.
  const variants = async (): Promise<RunHeader[]> => {
    const runs: RunHeader[] = [];
    const start = withoutTokens(run.url) === run.url ? `${page}#` : run.url.split(/[?;(#]/)[0]!;
    for await (const each of transaction.placed<RunHeader>(startingWith(run.definition, start)))
      runs.push(each);
    return runs;
  };
  const [good] = goodRunsBefore((await Promise.all([latest(), variants()])).flat(), run);
  if (!good) return undefined;
  const { filters } = good.traversal;
  return { startedAt: good.startedAt, profile: good.profile, ...(filters && { filters }) };
}
