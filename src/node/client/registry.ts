// The app's own registry. The identity rules are those of the extension, over another storage.
import type { Definition } from '../../engine/run/definition.ts';
import type { Identity } from '../../engine/plan/batch.ts';
import { Registry, type DefinitionRecord, type RegistryStorage } from '../../model/registry.ts';
import { summaryOf } from '../../model/summary.ts';
import { compile, isCompiled } from '../io/compile.ts';

export interface DefinitionRegistry {
  /**
   * Validates and copies the definition, which may be compiled, an object or JSON text. `identity` supplies what
   * the definition does not state. Throws `ParserDefinitionConflictError` if the identity has another body.
   */
  register(definition: Definition | object | string, options?: RegisterOptions): Promise<DefinitionRecord>;
  /** Archived ones too. */
  get(identity: Identity): Promise<DefinitionRecord | undefined>;
  list(): Promise<DefinitionRecord[]>;
  /** The identity stays taken. */
  archive(identity: Identity): Promise<void>;
}

export interface RegisterOptions {
  identity?: Partial<Identity>;
  metadata?: Record<string, string>;
}

/** A registry over a storage of your own, which needs only to compare and swap. */
export function registryOver(storage: RegistryStorage): DefinitionRegistry {
  const registry = new Registry(storage);
  return {
    async register(definition, { identity, metadata } = {}) {
      // It is compiled anew, as a browser will: without the operations and rule types of this program.
      const compiled = isCompiled(definition)
        ? compile(definition.body as object, { name: definition.name, identity: identity ?? definition.ref })
        : compile(definition, { identity });
      return registry.register(summaryOf(compiled), metadata);
    },
    get: (identity) => registry.get(identity),
    list: () => registry.list(),
    archive: (identity) => registry.archive(identity),
  };
}

export function memoryRegistry(): DefinitionRegistry {
  const records = new Map<string, DefinitionRecord>();
  return registryOver({
    get: async (key) => structuredClone(records.get(key)),
    list: async () => structuredClone([...records.values()]),
    async swap(key, record) {
      if ((records.get(key)?.revision ?? 0) !== record.revision - 1) return false;
      records.set(key, structuredClone(record));
      return true;
    },
  });
}
