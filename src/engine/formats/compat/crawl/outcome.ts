// A crawl config's own outcome, as a view of the run.
import type { RawRecord } from '../../../run/crawl-plan.ts';
import { sha256 } from '../../../hash.ts';
import type { Run, Issue } from '../../../run/run.ts';
import type { BatchWithRawRecords } from './key-merger.ts';
import { judgedBatch } from '../../steps.ts';

type Sighted = Omit<RawRecord, 'id'> & { sourceUrl: string };

function failureOf({ stage = '', url, branch = url, code, message, attempts = 1 }: Issue): object {
  const explained =
    code === 'source_error' ||
    code === 'count_mismatch' ||
    code === 'needs_browser' ||
    /^(paused|drift)_/.test(code);
  const detail = code === 'retry_exhausted' ? `${code}: ${message}` : explained ? message : null;
  return { id: sha256([stage, branch, code].join('\0')), stage, branch, code, detail, attempts, url };
}

/** One entry for each key, with the first value that each field was seen with. */
function mergedOf(records: readonly Sighted[]): Pick<Sighted, 'key' | 'type' | 'parentKey' | 'fields'>[] {
  const merged = new Map<string, Pick<Sighted, 'key' | 'type' | 'parentKey' | 'fields'>>();
  for (const { key, type, parentKey, fields } of records) {
    const known = merged.get(key) ?? merged.set(key, { key, type, parentKey, fields: {} }).get(key)!;
    for (const [name, value] of Object.entries(fields)) {
      const before = Object.hasOwn(known.fields, name) ? known.fields[name] : null;
      if (before === null || (before === '' && value !== null)) known.fields[name] = value;
    }
  }
  return [...merged.values()];
}

export function crawlOutcome(
  run: Run,
  coverageType: string | undefined,
  registryFingerprint: string | null,
): unknown {
  const { traversal, coverage, definition } = run;
  // One page that was read without crawling has no traversal to tell of.
  if (!traversal.report) return run.batches.length === 1 ? judgedBatch(run) : run;
  const records = run.batches.flatMap(({ sightings = [], url }: BatchWithRawRecords) =>
    sightings.map(({ location, ...sighting }): Sighted => ({ ...sighting, sourceUrl: url, location })),
  );
  const merged = mergedOf(records);
  const failures = run.verdict.issues.filter(({ code }) => code !== 'value_problems');
  return {
    records,
    failures: failures.map(failureOf),
    incompleteSubtrees: [...new Set(failures.map(({ branch, url }) => branch ?? url))],
    traversalComplete: traversal.complete,
    coverage: coverage.verdict,
    discoveredSources: traversal.report.discovered,
    processedSources: traversal.report.pages.filter(({ step, failed }) => !step && !failed).length,
    expectedItems: coverage.expected,
    distinctItems: merged.filter(({ type }) => type === (coverageType ?? type)).length,
    merged,
    conflicts: run.batches.flatMap(({ resolutions, url }) =>
      resolutions.map(({ groupKey, field, reason }) => ({ key: groupKey, field, reason, sourceUrl: url })),
    ),
    warnings: traversal.report.warnings,
    configSchemaVersion: 1,
    configHash: definition.hash,
    registryFingerprint,
  };
}
