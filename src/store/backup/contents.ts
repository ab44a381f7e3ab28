// What a backup holds, found by reading all of it before anything is stored.
import '../../protocol/zod-setup.ts';
import { z } from 'zod';
import { canonicalJson, sha256 } from '../../engine/hash.ts';
import { identityKey, type DefinitionRecord } from '../../model/registry.ts';
import { damaged } from './blocks.ts';
import { readPages, type BackupEntry, type OnProgress } from './pages.ts';
import { definitionKey } from '../../model/run-history.ts';
import type { Schedule } from '../../model/schedule.ts';
import { sitePatternsOf } from '../../protocol/site.ts';
import { countInUse } from '../../model/versions.ts';

/** Paired programs, with their secrets and their logs, and the time of the last backup. They are neither backed up nor restored. */
export const isOfThisDevice = (key: string): boolean =>
  key === 'apps' || key === 'backedUpAt' || key.startsWith('deeds:');

export const DEFINITION = 'definition:';

const ref = z.object({
  engine: z.enum(['factpin', 'facts', 'rules', 'crawl', 'imprint']),
  parser_id: z.string(),
  version: z.string(),
  hash: z.string(),
});
const list = z.array(z.unknown());

/** What the panel's lists rely on, by the first part of the key. Other kinds are carried as they are. */
const SHAPES = new Map<unknown, z.ZodType>(
  Object.entries({
    run: z.object({
      runVersion: z.literal([1, 2]),
      id: z.string(),
      name: z.string(),
      url: z.string(),
      definition: ref,
      startedAt: z.string(),
      updatedAt: z.string(),
      batchCount: z.int().min(0),
      columns: list,
      tables: list,
      traversal: z.object({ failures: list }),
      coverage: z.object({ verdict: z.string() }),
      profile: z.object({ fields: list }),
    }),
    snapshot: z.object({
      storedVersion: z.literal(1),
      encoding: z.enum(['json', 'gzip']),
      blob: z.instanceof(Blob),
    }),
    definition: z.object({
      recordVersion: z.literal(1),
      ref,
      name: z.string(),
      text: z.string(),
      status: z.enum(['active', 'archived']),
      registeredAt: z.string(),
      revision: z.int().min(1),
      metadata: z.object({}),
      match: z.object({ urls: z.array(z.string()), selectors: z.array(z.string()) }),
      actions: list,
      reach: z.object({ hosts: z.array(z.string()) }),
    }),
    draft: z.object({ draftVersion: z.literal(1), id: z.string(), text: z.string(), changedAt: z.string() }),
    schedules: z.array(
      z.object({
        scheduleVersion: z.literal(1),
        id: z.string(),
        url: z.string(),
        definition: z.object({}),
        nextAt: z.number(),
      }),
    ),
    settings: z.object({ settingsVersion: z.literal(1), keepSnapshotsDays: z.number().min(1).nullable() }),
  }),
);

function isTrueToItsKey(key: string, { ref: identity, text }: DefinitionRecord): boolean {
  try {
    return (
      key === DEFINITION + identityKey(identity) && sha256(canonicalJson(JSON.parse(text))) === identity.hash
    );
  } catch {
    return false;
  }
}

function checkEntry([key, value]: BackupEntry): void {
  const kind = typeof key === 'string' ? key.split(':')[0] : key[0];
  const fits =
    (SHAPES.get(kind === 'displaced' ? 'definition' : kind)?.safeParse(value).success ?? true) &&
    (kind !== 'run' || (value as { id: string }).id === key[1]) &&
    (kind !== 'definition' || isTrueToItsKey(String(key), value as DefinitionRecord));
  if (!fits) throw damaged(`its entry ${JSON.stringify(key).slice(0, 100)} is not valid`);
}

export interface Contents {
  file: Blob;
  /** The number of batches of each run. */
  runs: Map<string, number>;
  snapshots: number;
  /** Counted as the library counts them. */
  definitions: number;
  /** The host permissions that its schedules need. Chrome's permissions are in no backup. */
  sites: string[];
  /** What belongs in chrome.storage. */
  local: Map<string, unknown>;
}

export async function readContents(file: Blob, onProgress?: OnProgress): Promise<Contents> {
  const contents: Contents = {
    file,
    runs: new Map(),
    snapshots: 0,
    definitions: 0,
    sites: [],
    local: new Map(),
  };
  const batches = new Map<unknown, number>();
  for await (const entries of readPages(file, onProgress)) {
    for (const entry of entries) {
      checkEntry(entry);
      const [key, value] = entry;
      if (typeof key === 'string') {
        if (!isOfThisDevice(key)) contents.local.set(key, value);
      } else if (key[0] === 'run')
        contents.runs.set(String(key[1]), (value as { batchCount: number }).batchCount);
      else if (key[0] === 'snapshot') contents.snapshots++;
      else if (key[0] === 'data' && key[2] === 'batch') batches.set(key[1], (batches.get(key[1]) ?? 0) + 1);
    }
  }
  for (const [id, count] of contents.runs)
    if ((batches.get(id) ?? 0) !== count) throw damaged(`the run ${id} lacks some of its pages`);
  return { ...contents, definitions: countInUse(definitionsIn(contents)), sites: sitesOfSchedules(contents) };
}

const definitionsIn = ({ local }: Contents): DefinitionRecord[] =>
  [...local].flatMap(([key, value]) => (key.startsWith(DEFINITION) ? (value as DefinitionRecord) : []));

function sitesOfSchedules(contents: Contents): string[] {
  const schedules = (contents.local.get('schedules') ?? []) as Schedule[];
  const records = definitionsIn(contents);
  const sites = schedules.flatMap(({ url, definition }) => {
    const { protocol } = URL.parse(url) ?? {};
    const versions = records.filter(({ ref }) => definitionKey(ref) === definitionKey(definition));
    return [url, ...versions.flatMap(({ reach }) => reach.hosts.map((host) => `${protocol}//${host}`))];
  });
  return [...new Set(sites.flatMap(sitePatternsOf))];
}
