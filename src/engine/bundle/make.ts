// A run, its definition and its pages as one zip, checked while it is written.
import { jsonPieces } from '../export/json.ts';
import type { Definition } from '../run/definition.ts';
import { hashOf } from '../hash.ts';
import { checkLimit, unwatched, type Watchdog } from '../limits.ts';
import type { Batch, Evidence } from '../plan/batch.ts';
import { withoutQuery } from '../plan/extract.ts';
import type { JoinMode } from '../run/join/join.ts';
import type { Run } from '../run/run.ts';
import type { Snapshot } from '../tree/snapshot.ts';
import { buildTree, type Tree } from '../tree/tree.ts';
import { ArchiveWriter, bytesOf } from './archive.ts';
import { Audit } from './audit.ts';
import { redactorOf } from './redact/redact.ts';
import { isSame, isSameBatch } from './compare.ts';
import { BUNDLE_VERSION, BundleDifferences, FILES, type BundleDifference, type Manifest } from './format.ts';
import { fullMask, wordMask, type Mask } from './redact/masks.ts';
import { checkRunHead } from './parts.ts';
import type { PageResult } from '../run/crawl-plan.ts';
import { comparableSigns, linksTo, pagerNodes } from './redact/pager.ts';
import { TokenValues } from '../token-values.ts';
import { declaredTokens } from '../tree/declared-tokens.ts';
import { dataWithoutTokens } from '../address-tokens.ts';
import { runWithoutTokens, tokenRulesOf } from '../run/tokens.ts';
import { withRedactedDefinition } from './redact/definition.ts';
import { StyleHidden } from './redact/style-hidden.ts';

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
  warning?: string;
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

const STYLES_UNREAD =
  'A fetched page could not be read again without its other text, so what only its style sheets hide is in the bundle.';

/** Blanks as much of the page as leaves its values and its signs of more rows as they were. */
function redacted(
  whole: Prepared,
  tokens: TokenValues,
  styleHidden: StyleHidden,
  { definition, run }: BundleInput,
  read: (tree: Tree) => PageResult,
): Prepared {
  const { tree: original, reading: wanted } = whole;
  // Records that an earlier batch holds are cited too: without their keys they would not be known again.
  const evidences = evidencesOf(wanted.batch);
  const links = run.traversal.report ? linksTo(original, wanted) : new Set<number>();
  const hasValues = ({ reading: { batch, count, sightings } }: Prepared): boolean =>
    isSameBatch({ ...batch, unreadFrames: wanted.batch.unreadFrames }, wanted.batch) &&
    isSame([count, sightings], [wanted.count, wanted.sightings]);
  const hasSigns = ({ reading }: Prepared): boolean =>
    isSame(comparableSigns(reading), comparableSigns(wanted));
  const byWords = (): Mask => wordMask(definition.body, unplacedWords(wanted, evidences));

  function blanking(hidden: ReadonlySet<number>): Prepared {
    const blank = redactorOf(original, evidences, tokens, links, hidden);
    const prepare = (mask: Mask, pager?: Set<number>): Prepared => {
      const tree = buildTree(blank(mask, pager));
      return { tree, reading: read(tree) };
    };
    const fully = prepare(fullMask);
    const mask = hasValues(fully) ? fullMask : byWords();
    const least = mask === fullMask ? fully : prepare(mask);
    if (hasSigns(least)) return least;
    const pager = pagerNodes(original, wanted);
    for (const wider of mask === fullMask ? [mask, byWords()] : [mask]) {
      const withPager = prepare(wider, pager);
      if (hasSigns(withPager) && hasValues(withPager)) return withPager;
    }
    return least;
  }

  const hidden = styleHidden.positionsIn(original);
  const doubtful = styleHidden.doubtfulIn(original, evidences, wanted.signs?.count?.wording);
  if (!doubtful.length) return blanking(hidden);
  const strict = blanking(new Set([...hidden, ...doubtful]));
  return hasValues(strict) && hasSigns(strict) ? strict : { ...blanking(hidden), warning: STYLES_UNREAD };
}

function tokenWarnings(batch: Batch, tokens: TokenValues): string[] {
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

export async function makeBundle(given: BundleInput): Promise<Bundle> {
  // With the same tokens masked in the run and in its pages, the one still follows from the other.
  const masking = { mask: true, ...tokenRulesOf(given.run) };
  const input = given.keepHidden ? given : { ...given, ...withRedactedDefinition(given, masking) };
  const { definition, join, keepHidden = false, guard = unwatched } = input;
  const shared = <T>(data: T): T => (keepHidden ? data : dataWithoutTokens(data, masking));
  const { batches, ...head } = inOrderOfReading(
    keepHidden ? input.run : runWithoutTokens(input.run, masking),
  );
  const captured = inOrderOfReading(given.run).batches;
  checkLimit('bundlePages', batches.length);
  // What a control was set to may be blanked in the pages.
  const { filters: _filters, ...traversal } = head.traversal;
  const run = checkRunHead({ ...head, traversal });
  const about = { name: definition.name, blanked: !keepHidden, join };
  const [archive, faults, warnings] = [new ArchiveWriter(), new BundleDifferences(), new Set<string>()];
  const audit = new Audit(definition, { ...about, batchCount: batches.length, run }, faults);
  const styleHidden = new StyleHidden();

  for (const [position, stored] of batches.entries()) {
    const read = (tree: Tree): PageResult => guard(() => audit.read(stored, tree));
    const { drawn: _uncited, ...saved } = await input.snapshotOf(captured[position]!);
    const original = buildTree(shared(saved));
    const whole = { tree: original, reading: read(original) };
    const tokens = keepHidden ? undefined : new TokenValues(declaredTokens(original));
    const page: Prepared = tokens ? redacted(whole, tokens, styleHidden, input, read) : whole;
    const { tree, reading } = page;
    if (page.warning) warnings.add(page.warning);
    for (const warning of tokens ? tokenWarnings(stored, tokens) : []) warnings.add(warning);
    const snapshot = await bytesOf(byLines(tree.snapshot));
    const sourceVersion = await hashOf(snapshot);
    const unreadFrames = stored.unreadFrames?.map((url) => tokens?.scrub(withoutQuery(url)) ?? url);
    const batch = { ...stored, sourceVersion, unreadFrames };
    audit.add(batch, tree, { ...reading, batch: { ...reading.batch, sourceVersion } });
    await archive.add(FILES.snapshot(sourceVersion), snapshot);
    await archive.add(FILES.batch(position), await bytesOf(byLines(batch)));
  }

  const body = JSON.stringify(definition.body);
  if (shared(body) !== body)
    warnings.add('An address in the definition holds a token, so it is in the bundle.');

  const judged = audit.lowerVerdict();
  audit.checkRun(judged, audit.signsDigest);
  await archive.add(FILES.report, await bytesOf(audit.report(judged)));
  await archive.add(FILES.definition, await bytesOf(jsonPieces(definition.body)));
  await archive.add(FILES.run, await bytesOf(jsonPieces(judged)));
  const manifest: Manifest = {
    bundleVersion: BUNDLE_VERSION,
    ...about,
    signsDigest: audit.signsDigest,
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
