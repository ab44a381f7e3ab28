// Whether a bundle agrees with itself. It cannot tell whether the site served these pages.
import { compileDefinition, parseDefinitionText } from '../formats/compile.ts';
import { type Definition } from '../run/definition.ts';
import type { Extensions } from '../formats/format.ts';
import { hashOf } from '../hash.ts';
import { checkLimit, unwatched, type Watchdog } from '../limits.ts';
import { at, Refusal } from '../refusal.ts';
import { readStoredSnapshot } from '../tree/stored.ts';
import { buildTree } from '../tree/tree.ts';
import { ArchiveReader, bytesOf } from './archive.ts';
import { Audit, type Counts } from './audit.ts';
import { BundleDifferences, FILES, type BundleDifference, type Manifest, type RunHead } from './format.ts';
import { checkBatch, checkManifest, checkRunHead, jsonOf } from './parts.ts';
import { reportDifference } from './report/statements.ts';
import type { Verdict } from '../run/verdict.ts';

export interface VerifyOptions extends Partial<Extensions> {
  guard?: Watchdog;
}

export interface Verification {
  /** Every check passed. */
  sound: boolean;
  /** The definition's name. */
  name: string;
  /** The SHA-256 of the zip, to compare with the one that its maker has. */
  sha256: string;
  /** False if the run is Incomplete. A sound bundle may hold such a run. */
  complete: boolean;
  /** The run's own, if it could be read. */
  verdict: Verdict | null;
  /** The first page's address and time. */
  source: { url: string; observedAt: string } | null;
  checked: Counts & { files: number };
  /** The first 100. */
  faults: BundleDifference[];
  faultCount: number;
  notes: string[];
}

const OTHER_WORDING =
  'The report is not worded or styled as this release would. Its verdict, values and quotes were checked, but not the rest of it.';

const textOf = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

class Verifier {
  readonly faults = new BundleDifferences();
  readonly #listed: Map<string, string>;
  /** The hash of each file that was asked for, if it could be read. */
  readonly #found = new Map<string, string | undefined>();
  source: Verification['source'] = null;

  constructor(
    private readonly archive: ArchiveReader,
    private readonly manifest: Manifest,
    private readonly options: VerifyOptions,
  ) {
    this.#listed = new Map(manifest.files.map(({ path, sha256 }) => [path, sha256]));
  }

  async verify(): Promise<{ run?: RunHead; audit?: Audit }> {
    const run = await this.#open(FILES.run, (text) => checkRunHead(jsonOf(text)));
    const definition = await this.#open(FILES.definition, (text) => run && this.#compile(text, run));
    const audit =
      run &&
      definition &&
      new Audit(
        definition,
        { ...this.manifest, batchCount: this.manifest.captured.length, run },
        this.faults,
      );
    let whole = !!audit;
    for (const position of this.manifest.captured.keys())
      whole = await this.#page(position, whole ? audit : undefined);
    const { bundleVersion, signsDigest } = this.manifest;
    if (whole) audit!.checkRun(run!, bundleVersion === 1 ? undefined : signsDigest);
    const report = await this.#open(FILES.report, (_, bytes) => bytes);
    // The report of a run that is at fault differs as a matter of course.
    if (!this.faults.count) await this.#checkReport(report!, audit!, run!);
    this.#strays();
    return { run, audit };
  }

  async #checkReport(held: Uint8Array, audit: Audit, run: RunHead): Promise<void> {
    // A report of version 1 had two words for the verdict, and gave no reasons beside them.
    const word = {
      result: run.complete ? 'complete' : 'incomplete',
      checks: [],
      doubts: [],
      issues: [],
    } satisfies Verdict;
    const given = await bytesOf(
      audit.report(this.manifest.bundleVersion === 1 ? { ...run, verdict: word } : run),
    );
    if ((await hashOf(given)) === this.#found.get(FILES.report)) return;
    const difference = await reportDifference(held, given).catch((error: unknown) => {
      if (error instanceof Refusal && error.code !== 'limit') return error.message;
      throw error;
    });
    if (difference) this.faults.add('report', FILES.report, difference);
    else audit.notes.push(OTHER_WORDING);
  }

  #compile(text: string, { definition: identity }: RunHead): Definition {
    const { guard = unwatched, ...extensions } = this.options;
    const options = { ...extensions, name: this.manifest.name, identity };
    const definition = guard(() => compileDefinition(parseDefinitionText(text), options));
    if (definition.ref.hash === identity.hash) return definition;
    throw new Refusal('bad_bundle', 'It is not the definition that the run names by its hash.');
  }

  /** False if the page could not be audited. Later batches depend on it, so then only their files are checked. */
  async #page(position: number, audit: Audit | undefined): Promise<boolean> {
    const { guard = unwatched } = this.options;
    const batch = await this.#open(FILES.batch(position), (text) => checkBatch(jsonOf(text)));
    if (!batch) return false;
    this.source ??= { url: batch.url, observedAt: batch.observedAt };
    const path = FILES.snapshot(batch.sourceVersion);
    const isFirst = !this.#found.has(path);
    const tree = await this.#open(path, (text) => buildTree(readStoredSnapshot(text)));
    const hash = this.#found.get(path);
    if (isFirst && hash && hash === this.#listed.get(path) && hash !== batch.sourceVersion)
      this.faults.add(
        'hashes',
        path,
        `It was changed: its hash is not the one that ${FILES.batch(position)} cites.`,
      );
    if (!tree || !audit) return false;
    audit.add(
      batch,
      tree,
      at(FILES.definition, () => guard(() => audit.read(batch, tree))),
    );
    return true;
  }

  /** Checks a file's hash and reads it. What is wrong with it is a fault, but a limit refuses the bundle. */
  async #open<T>(path: string, read: (text: string, bytes: Uint8Array) => T): Promise<T | undefined> {
    const isFirst = !this.#found.has(path);
    const fault = (check: BundleDifference['check'], message: string): undefined => {
      if (isFirst) this.faults.add(check, path, message);
    };
    if (isFirst) this.#found.set(path, undefined);
    try {
      const bytes = this.archive.read(path);
      if (!bytes) return fault('files', 'It is missing.');
      const hash = this.#found.set(path, await hashOf(bytes)).get(path);
      if (!this.#listed.has(path)) fault('files', 'The manifest does not list it.');
      else if (hash !== this.#listed.get(path))
        fault('hashes', 'It was changed: its hash is not the one in the manifest.');
      return read(textOf(bytes), bytes);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.code === 'limit') throw new Refusal(error.code, error.message, path);
      return fault('files', error.message);
    }
  }

  #strays(): void {
    const seen = new Set<string>();
    // A snapshot is not at fault for a batch that could not be read.
    const mayBeCited = (path: string): boolean =>
      this.faults.count > 0 && path.startsWith('snapshots/') && this.#listed.has(path);
    const strays = this.archive.paths.flatMap((path): [string, string][] => {
      if (seen.has(path)) return [[path, 'The zip has two files of this name.']];
      seen.add(path);
      const belongs = path === FILES.manifest || this.#found.has(path) || mayBeCited(path);
      return belongs ? [] : [[path, 'It does not belong to this bundle.']];
    });
    for (const [path, message] of strays) this.faults.add('files', path, message);
    for (const path of this.#listed.keys())
      if (!seen.has(path) && !this.#found.has(path)) this.faults.add('files', path, 'It is missing.');
  }
}

/** Refuses what is no bundle, or is past a limit. A bundle that fails a check is an answer, not a refusal. */
export async function verifyBundle(bytes: Uint8Array, options: VerifyOptions = {}): Promise<Verification> {
  const archive = new ArchiveReader(bytes);
  const manifest = at(FILES.manifest, () => checkManifest(jsonOf(textOf(archive.read(FILES.manifest)!))));
  checkLimit('bundlePages', manifest.captured.length);
  const verifier = new Verifier(archive, manifest, options);
  const { run, audit } = await verifier.verify();
  const { faults, source } = verifier;
  return {
    sound: !faults.count,
    name: manifest.name,
    sha256: await hashOf(bytes),
    complete: run?.complete ?? false,
    verdict: run?.verdict ?? null,
    source,
    checked: { files: manifest.files.length, pages: 0, records: 0, values: 0, quotes: 0, ...audit?.counts },
    faults: faults.first,
    faultCount: faults.count,
    notes: audit?.notes ?? [],
  };
}
