// The identity rules of definitions, over any storage that can compare and swap. No browser API is used here.
import type { Reach } from '../engine/job/permissions-summary.ts';
import type { Action } from '../engine/run/actions.ts';
import type { DefinitionRef, Identity } from '../engine/plan/batch.ts';
import { Refusal } from '../engine/refusal.ts';
import type { DocumentKind } from '../engine/tree/snapshot.ts';

/** A validated definition, with what preflight and the panel must know without compiling it. */
export interface DefinitionSummary {
  ref: DefinitionRef;
  name: string;
  schemaVersion: string;
  /** The body as JSON text, because chrome.storage would sort an object's keys. */
  text: string;
  match: { urls: string[]; selectors: string[] };
  actions: Action[];
  ready?: string;
  /** The kind of document that it reads, if only one. */
  documentKind?: DocumentKind;
  /** It has paging or follows links, so a capture reads the whole list. */
  crawls: boolean;
  /** Its list loads as it is scrolled, which takes a visible tab. */
  scrolls?: boolean;
  reach: Reach;
}

export interface DefinitionRecord extends DefinitionSummary {
  recordVersion: 1;
  status: 'active' | 'archived';
  metadata: Record<string, string>;
  /** When it was last registered, in ISO 8601. */
  registeredAt: string;
  /** Counts the writes, so that a writer notices another. */
  revision: number;
}

export interface RegistryStorage {
  get(key: string): Promise<DefinitionRecord | undefined>;
  list(): Promise<DefinitionRecord[]>;
  /** Atomically writes the record if the stored revision (0 for none) is one less than its own. */
  swap(key: string, record: DefinitionRecord): Promise<boolean>;
}

export class ParserDefinitionConflictError extends Refusal {
  override name = 'ParserDefinitionConflictError';

  constructor({ parser_id, version }: Identity) {
    super(
      'parser_definition_conflict',
      `Version ${version} of "${parser_id}" is already registered with other content. Give this one a new version.`,
    );
  }
}

export function identityKey({ engine, parser_id, version }: Identity): string {
  return JSON.stringify([engine, parser_id, version]);
}

// The definition's hash will not do here: its canonical form spells {} and [] alike.
function withSortedKeys(text: string): string {
  return JSON.stringify(JSON.parse(text), (_, value: unknown) =>
    value && typeof value === 'object' && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
}

export function isSameDefinition(a: DefinitionSummary, b: DefinitionSummary): boolean {
  if (a.schemaVersion !== b.schemaVersion) return false;
  return a.text === b.text || withSortedKeys(a.text) === withSortedKeys(b.text);
}

export class Registry {
  readonly #storage: RegistryStorage;

  constructor(storage: RegistryStorage) {
    this.#storage = storage;
  }

  /** Archived ones too: results that they made can still be exported. */
  get(identity: Identity): Promise<DefinitionRecord | undefined> {
    return this.#storage.get(identityKey(identity));
  }

  /** The latest first, archived ones included. */
  async list(): Promise<DefinitionRecord[]> {
    return (await this.#storage.list()).sort((a, b) => b.registeredAt.localeCompare(a.registeredAt));
  }

  /** Registering the same body again makes it active, and may change its metadata. */
  async register(summary: DefinitionSummary, metadata?: Record<string, string>): Promise<DefinitionRecord> {
    for (;;) {
      const known = await this.get(summary.ref);
      if (known && !isSameDefinition(known, summary)) throw new ParserDefinitionConflictError(summary.ref);
      const record: DefinitionRecord = {
        ...structuredClone(known ?? summary),
        recordVersion: 1,
        status: 'active',
        metadata: { ...(metadata ?? known?.metadata) },
        registeredAt: new Date().toISOString(),
        revision: (known?.revision ?? 0) + 1,
      };
      if (await this.#storage.swap(identityKey(summary.ref), record)) return record;
    }
  }

  /** The record stays, so that its identity can never be used for another body. */
  async archive(identity: Identity): Promise<void> {
    for (;;) {
      const known = await this.get(identity);
      if (known?.status !== 'active') return;
      const record: DefinitionRecord = { ...known, status: 'archived', revision: known.revision + 1 };
      if (await this.#storage.swap(identityKey(identity), record)) return;
    }
  }
}
