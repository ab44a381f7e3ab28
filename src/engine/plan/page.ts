import { checkLimit } from '../limits.ts';
import { pdfPlace } from '../documents/pdf/place.ts';
import { perTree } from '../select/per-tree.ts';
import { layOut, slotCount, type Grid } from '../tables/grid.ts';
import { storesValues } from '../tree/kind.ts';
import { FORM_VALUE_STEP, pathOf } from '../tree/path.ts';
import { Flag } from '../tree/snapshot.ts';
import { attributeOf, closest, type ElementNode, type Tree, type TreeNode } from '../tree/tree.ts';
import type { Evidence, Location } from './batch.ts';
import type { RecordPlan, Scope, TextMatch } from './plan.ts';

const baseUrlsOf = perTree(() => new Map<ElementNode, string>());

/** One snapshot while it is being read: its tree, and what every evidence says about where and when. */
export class Page {
  readonly #baseUrls: Map<ElementNode, string>;
  readonly #grids = new Map<ElementNode, Grid>();
  #slots = 0;
  readonly #hasFrames: boolean;
  /** The elements of the top-level records in page order, once the page has been evaluated. */
  rows: ElementNode[] = [];
  /** Those of the records right inside them, which are the rows of a detail page. */
  innerRows: ElementNode[] = [];
  /** The elements that a record's `skippedRows` has left out. */
  readonly skippedRows = new Set<ElementNode>();
  /** Where the records stand whose fields are read in headings, once the page has been evaluated. */
  readonly scopes = new Map<RecordPlan, Scope[]>();

  constructor(
    readonly tree: Tree,
    readonly sourceId: string,
    readonly observedAt: string,
    /** Nothing in or beside a value changes it: no mark, raised digit, strike, scale word or period. */
    readonly isVersion1 = false,
  ) {
    this.#baseUrls = baseUrlsOf(tree);
    this.#hasFrames = tree.snapshot.frames.some((frame) => frame.read);
  }

  get url(): string {
    return this.tree.snapshot.url;
  }

  get lang(): string | undefined {
    return attributeOf(this.tree.root, 'lang') ?? attributeOf(this.tree.root, 'xml:lang');
  }

  /** Our readers write stored numbers with these separators, whoever made the file. */
  get machineLocale(): string | undefined {
    return storesValues(this.tree.snapshot.kind) ? 'en-US' : undefined;
  }

  /** What relative addresses resolve against, in the document or frame that holds the node. */
  baseUrlAt(node: TreeNode): string {
    const frameRoot =
      this.#hasFrames && closest(node, ({ parent }) => !!parent && !!(parent.flags & Flag.frame));
    const root = frameRoot || this.tree.root;
    let base = this.#baseUrls.get(root);
    if (base === undefined) this.#baseUrls.set(root, (base = this.#findBaseUrl(root)));
    return base;
  }

  /** The limit on slots is for all the tables that are read together, or many of them would get round it. */
  gridOf(table: ElementNode): Grid {
    let grid = this.#grids.get(table);
    if (!grid) {
      this.#grids.set(table, (grid = layOut(table)));
      checkLimit('tableSlots', (this.#slots += slotCount(grid)));
    }
    return grid;
  }

  /** The evidence for a span of a reading: more than one where hidden text interrupts it. */
  cite({ words, target, location: more }: TextMatch, start = 0, end = words.text.length): Evidence[] {
    let nodePath = pathOf(this.tree, target.node);
    if (target.attribute !== undefined) nodePath += `/@${target.attribute}`;
    else if (target.formValue) nodePath += `/${FORM_VALUE_STEP}`;
    return words.quotes(start, end).map(({ wording, offset }) => {
      const location: Location = offset === undefined ? { nodePath } : { nodePath, offset };
      if (more) Object.assign(location, more);
      if (this.tree.snapshot.boxes && offset !== undefined && target.attribute === undefined) {
        Object.assign(location, pdfPlace(this.tree, target.node, offset, Array.from(wording).length));
      }
      const url = this.tree.snapshot.data?.url ?? this.url;
      return { url, observedAt: this.observedAt, wording, location, sourceId: this.sourceId };
    });
  }

  #findBaseUrl(root: ElementNode): string {
    const { nodes, snapshot } = this.tree;
    const frame = root.parent;
    const own = frame ? snapshot.frames.find(({ position }) => position === frame.index)?.url : this.url;
    // A frame that was written by its parent (about:blank, srcdoc) has no address of its own.
    const url = frame && (!own || own.startsWith('about:')) ? this.baseUrlAt(frame) : own!;
    if (snapshot.kind !== 'html') return url;
    for (let index = root.index; index < root.end; index++) {
      const node = nodes[index]!;
      if (node.kind !== 'element') continue;
      const href = node.name === 'base' ? attributeOf(node, 'href') : undefined;
      if (href !== undefined) return URL.canParse(href, url) ? new URL(href, url).href : url;
      if (node.flags & (Flag.frame | Flag.shadowHost)) index = node.end - 1;
    }
    return url;
  }
}
