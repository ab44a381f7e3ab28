// A run, its definition and its pages as one zip, checked while it is written.
import { jsonPieces } from '../export/json.ts';
import type { Definition } from '../run/definition.ts';
import { hashOf } from '../hash.ts';
import { checkLimit, unwatched, type Watchdog } from '../limits.ts';
import type { Batch, Evidence } from '../plan/batch.ts';
import { withoutQuery } from '../plan/extract.ts';
import type { JoinMode } from '../run/join.ts';
import type { Run } from '../run/run.ts';
import type { Snapshot } from '../tree/snapshot.ts';
import { buildTree, type Tree } from '../tree/tree.ts';
import { ArchiveWriter, bytesOf } from './archive.ts';
import { Audit } from './audit.ts';
import { redactorOf } from './redact/redact.ts';
import { isSame, isSameBatch } from './compare.ts';
import { BUNDLE_VERSION, BundleDifferences, FILES, type BundleDifference, type Manifest } from './format.ts';
import { fullMask, wordMask } from './redact/masks.ts';
import { checkRunHead } from './parts.ts';
import type { PageResult } from '../run/crawl-plan.ts';
import { REPORT_TEMPLATES } from './report/templates.ts';
import { Tokens } from './redact/tokens.ts';

export interface BundleInput {
  run: Run;
  definition: Definition;
  /** The page that a batch was read from. */
  snapshotOf(this: void, batch: Batch): Snapshot | Promise<Snapshot>;
  /** How the batches were joined, where that was not the work of a crawl. */
  join?: JoinMode;
  /** Leaves the pages whole, with any tokens that they hold. */
  keepHidden?: boolean;
  guard?: Watchdog;
}

export interface Bundle {
  blob: Blob;
  /** The first of what the bundled pages do not give again. Verifying the bundle will name the same. */
  differences: BundleDifference[];
  differenceCount: number;
  /** What the user should know before handing the bundle on. */
  warnings: string[];
}

interface Prepared {
  tree: Tree;
  reading: PageResult;
}

const evidencesOf = ({ facts, resolutions }: Batch): Evidence[] =>
  [...facts, ...resolutions].flatMap(({ evidences }) => evidences);

/** Words that the results hold although no offset points at them. */
function unplacedWords({ batch, count }: PageResult, evidences: Evidence[]): string[] {
  const computed = evidences.filter(({ location }) => location?.offset === undefined);
  return [
    ...computed.map(({ wording }) => wording),
    ...batch.records.map(({ key }) => key ?? ''),
    String(count ?? ''),
  ];
}

/** Blanks the page fully, or else as far as the definition can bear. */
function redacted(
  whole: Prepared,
  tokens: Tokens,
  body: unknown,
  read: (tree: Tree) => PageResult,
): Prepared {
  // Records that an earlier batch holds are cited too: without their keys they would not be known again.
  const evidences = evidencesOf(whole.reading.batch);
  const blank = redactorOf(whole.tree, evidences, tokens);
  const prepare = (snapshot: Snapshot): Prepared => {
    const tree = buildTree(snapshot);
    return { tree, reading: read(tree) };
  };
  const isFaithful = ({ reading: { batch, count, sightings } }: Prepared): boolean =>
    isSameBatch({ ...batch, unreadFrames: whole.reading.batch.unreadFrames }, whole.reading.batch) &&
    isSame([count, sightings], [whole.reading.count, whole.reading.sightings]);
  const fully = prepare(blank(fullMask));
  return isFaithful(fully) ? fully : prepare(blank(wordMask(body, unplacedWords(whole.reading, evidences))));
}

function tokenWarnings(batch: Batch, tokens: Tokens): string[] {
  const holding = [...batch.facts, ...batch.resolutions].filter(({ evidences }) =>
    evidences.some(({ wording }) => tokens.areIn(wording)),
  );
  const places = [...new Set(holding.map(({ field }) => `The field "${field}" reads`))];
  if (tokens.areIn(batch.url)) places.push('The address of a page holds');
  return places.map((place) => `${place} one of the site's tokens, so it is in the bundle.`);
}

/** JSON with a line for each item of a list, since indenting it would double its size. */
function* byLines(object: object): Generator<string> {
  let opening = '{';
  for (const [key, value] of Object.entries(object)) {
    if (value === undefined) continue;
    yield `${opening}${JSON.stringify(key)}:`;
    opening = ',\n';
    if (!Array.isArray(value) || !value.length) yield JSON.stringify(value);
    else
      for (const [at, item] of value.entries())
        yield `${at ? ',' : '['}\n${JSON.stringify(item)}${at + 1 < value.length ? '' : ']'}`;
  }
  yield '}\n';
}

/** A run holds its batches in page order. A bundle holds them as they were read, so that it is checked in one pass. */
function inOrderOfReading(run: Run): Run {
  if (!run.traversal.report?.readingOrder) return run;
  const { readingOrder, ...report } = run.traversal.report;
  const batches: Batch[] = [];
  for (const [position, batch] of run.batches.entries()) batches[readingOrder[position]!] = batch;
  const pages = report.pages.map((page) => ({ ...page, batch: readingOrder[page.batch ?? -1] }));
  return { ...run, batches, traversal: { ...run.traversal, report: { ...report, pages } } };
}

export async function makeBundle(input: BundleInput): Promise<Bundle> {
  const { definition, join, keepHidden = false, guard = unwatched } = input;
  const { batches, ...head } = inOrderOfReading(input.run);
  checkLimit('bundlePages', batches.length);
  const run = checkRunHead(head);
  const about = { name: definition.name, blanked: !keepHidden, reportEdition: REPORT_TEMPLATES.length, join };
  const [archive, faults, warnings] = [new ArchiveWriter(), new BundleDifferences(), new Set<string>()];
  const audit = new Audit(definition, { ...about, batchCount: batches.length, run }, faults);

  for (const [position, stored] of batches.entries()) {
    const read = (tree: Tree): PageResult => guard(() => audit.read(stored, tree));
    const original = buildTree(await input.snapshotOf(stored));
    const whole = { tree: original, reading: read(original) };
    const tokens = keepHidden ? undefined : new Tokens(original);
    const { tree, reading } = tokens ? redacted(whole, tokens, definition.body, read) : whole;
    for (const warning of tokens ? tokenWarnings(stored, tokens) : []) warnings.add(warning);
    const snapshot = await bytesOf(byLines(tree.snapshot));
    const sourceVersion = await hashOf(snapshot);
    const unreadFrames = stored.unreadFrames?.map((url) => tokens?.scrub(withoutQuery(url)) ?? url);
    const batch = { ...stored, sourceVersion, unreadFrames };
    audit.add(batch, tree, { ...reading, batch: { ...reading.batch, sourceVersion } });
    await archive.add(FILES.snapshot(sourceVersion), snapshot);
    await archive.add(FILES.batch(position), await bytesOf(byLines(batch)));
  }

  await archive.add(FILES.report, await bytesOf(audit.end()));
  await archive.add(FILES.definition, await bytesOf(jsonPieces(definition.body)));
  await archive.add(FILES.run, await bytesOf(jsonPieces(run)));
  const manifest: Manifest = {
    bundleVersion: BUNDLE_VERSION,
    ...about,
    captured: batches.map(({ sourceVersion }) => sourceVersion),
    files: Array.from(archive.hashes, ([path, sha256]) => ({ path, sha256 })),
  };
  await archive.add(FILES.manifest, await bytesOf(byLines(manifest)));
  return {
    blob: archive.end(),
    differences: faults.first,
    differenceCount: faults.count,
    warnings: [...warnings, ...audit.notes],
  };
}
