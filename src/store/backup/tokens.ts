/**
 * Masks the sign-in tokens in a backup, alike in a run and in its pages, so that quotes and bundles still hold after a
 * restore. What is yet to open an address keeps it whole: a schedule, and a run that can be resumed or retried.
 */
import { dataWithoutTokens, withoutTokens, type TokenOptions } from '../../engine/address-tokens.ts';
import { groupBy } from '../../engine/grouping.ts';
import { tokensDeclaredIn } from '../../engine/plan/page-tokens.ts';
import { TokenFinder } from '../../engine/run/token-finder.ts';
import type { Snapshot } from '../../engine/tree/snapshot.ts';
import { buildTree } from '../../engine/tree/tree.ts';
import type { RunHeader } from '../../model/run-header.ts';
import type { Schedule } from '../../model/schedule.ts';
import { read, under, type Transaction } from '../database.ts';
import type { Draft } from '../definitions/drafts.ts';
import type { BatchHead, Part } from '../runs/chunks.ts';
import { packPart, unpackPart } from '../runs/packing.ts';
import { gzipped, jsonOfStored, readSnapshot, type StoredSnapshot } from '../snapshots.ts';
import type { BackupEntry } from './pages.ts';

const BY_NAME: TokenOptions = { mask: true };

const siteOf = (url: string): string => URL.parse(url)?.host ?? '';

const canGoOn = ({ crawl }: RunHeader): boolean => !!crawl && (crawl.state !== 'ended' || crawl.canRetry);

/** By the snapshot's hash. A transaction cannot wait for this, so it comes first. */
export async function readDeclaredTokens(): Promise<Map<unknown, string[]>> {
  const declared = new Map<unknown, string[]>();
  for (const [, hash] of await read((transaction) => transaction.keys(under('snapshot')))) {
    // A page that cannot be read is backed up as it is.
    const snapshot = await readSnapshot(String(hash)).catch(() => undefined);
    if (snapshot?.kind === 'html') declared.set(hash, tokensDeclaredIn(buildTree(snapshot)));
  }
  return declared;
}

async function learnFrom(
  transaction: Transaction,
  { id }: RunHeader,
  finder: TokenFinder,
  declared: Map<unknown, string[]>,
): Promise<void> {
  const heads = await transaction.values<BatchHead>(under('data', id, 'batch'));
  for (const { batch } of heads) finder.declare(declared.get(batch.sourceVersion) ?? []);
  for (const { batch, page } of heads) finder.add({ ...batch, facts: page.facts });
  for (const key of await transaction.keys(under('data', id, 'part'))) {
    const { batch, facts } = unpackPart((await transaction.get<string>(key))!);
    finder.add({ url: heads[batch]!.batch.url, facts });
  }
  finder.endRun();
}

export class TokenMasker {
  /** The runs of one site share pages, so they share their rules too. */
  readonly #bySite = new Map<string, TokenOptions>();
  /** Null for a run or a snapshot that stays whole. */
  readonly #byRun = new Map<unknown, TokenOptions | null>();
  readonly #bySnapshot = new Map<unknown, TokenOptions | null>();

  async learn(transaction: Transaction, declared: Map<unknown, string[]>): Promise<void> {
    const runs = await transaction.values<RunHeader>(under('run'));
    for (const [site, ofSite] of groupBy(runs, ({ url }) => siteOf(url))) {
      const finder = new TokenFinder();
      for (const run of ofSite) await learnFrom(transaction, run, finder, declared);
      const options = { ...finder.rules, mask: true };
      this.#bySite.set(site, options);
      for (const run of ofSite) this.#byRun.set(run.id, canGoOn(run) ? null : options);
    }
    for (const [, hash, runId] of await transaction.keys(under('use')))
      if (this.#bySnapshot.get(hash) !== null && this.#byRun.has(runId))
        this.#bySnapshot.set(hash, this.#byRun.get(runId)!);
  }

  /** Any entry but a snapshot. */
  mask(entry: BackupEntry): BackupEntry {
    const [key, value] = entry;
    if (typeof key === 'string') return [key, this.#maskLocal(key, value)];
    const [kind, id, part] = key;
    if (kind === 'receipt') {
      const [url = ''] = /https?:[^\s"]+/.exec(JSON.stringify(value)) ?? [];
      return [key, dataWithoutTokens(value, this.#optionsAt(url))];
    }
    const options = kind === 'run' || kind === 'data' ? this.#byRun.get(id) : null;
    if (!options) return entry;
    // The header's address is opened again, and no quote depends on it.
    if (kind === 'run') {
      const url = withoutTokens((value as RunHeader).url, { ...options, mask: false });
      return [key, { ...dataWithoutTokens(value as RunHeader, options), url }];
    }
    if (typeof value !== 'string') return dataWithoutTokens(entry, options);
    const data: unknown = part === 'part' ? unpackPart(value) : JSON.parse(value);
    const masked = dataWithoutTokens(data, options);
    if (masked === data) return entry;
    return [key, part === 'part' ? packPart(masked as Part) : JSON.stringify(masked)];
  }

  /** It keeps its key, so that a run which is still here gets back the page that it has lost. */
  async maskSnapshot(entry: BackupEntry): Promise<BackupEntry> {
    const [key, stored] = entry as [string[], StoredSnapshot];
    const options = this.#bySnapshot.has(key[1]) ? this.#bySnapshot.get(key[1]) : BY_NAME;
    if (!options) return entry;
    const snapshot = (await jsonOfStored(stored)
      .json()
      .catch(() => undefined)) as Snapshot | undefined;
    const masked = dataWithoutTokens(snapshot, options);
    if (masked === snapshot) return entry;
    return [key, { ...stored, encoding: 'gzip', blob: await gzipped(new Blob([JSON.stringify(masked)])) }];
  }

  #optionsAt(url: string): TokenOptions {
    return this.#bySite.get(siteOf(url)) ?? BY_NAME;
  }

  #maskLocal(key: string, value: unknown): unknown {
    if (key === 'schedules')
      return (value as Schedule[]).map((each) => ({
        ...dataWithoutTokens(each, this.#optionsAt(each.url)),
        url: each.url,
      }));
    const url = key.startsWith('draft:') && (value as Draft).url;
    return url
      ? { ...(value as Draft), url: withoutTokens(url, { ...this.#optionsAt(url), mask: false }) }
      : value;
  }
}
