// A snapshot that was saved as a JSON file, checked before the engine trusts it.
import { RECOGNITIONS } from './snapshot.ts';
import { z } from 'zod';
import { dataViewSchema } from './data-view.ts';
import { checkLimit } from '../limits.ts';
import { messageOf, Refusal } from '../refusal.ts';
import { DOCUMENT_KINDS, type Snapshot, type SnapshotNode } from './snapshot.ts';

/** One plain test for a node: a schema for it would copy each of up to 2,000,000. */
function isNode(node: unknown): boolean {
  if (!Array.isArray(node)) return typeof node === 'string';
  const fits = (part: unknown, index: number): boolean =>
    index === 1 || index === 2 ? Number.isInteger(part) : typeof part === 'string';
  return node.length >= 3 && node.length % 2 === 1 && node.every(fits);
}

const position = z.int().nonnegative();

const slots = z.array(z.array(z.int().min(-1)));
const hasOneWidth = (rows: number[][]): boolean => rows.every(({ length }) => length === rows[0]!.length);

const grid = z
  .object({
    position,
    header: slots,
    rows: slots,
    undrawnRows: position.optional(),
    undrawnColumns: z.literal(true).optional(),
    hasOwnScrollBar: z.literal(true).optional(),
    sweep: z
      .object({
        end: z.enum(['whole', 'unproven', 'goes_on', 'stopped']),
        isLater: z.literal(true).optional(),
      })
      .optional(),
  })
  .refine(
    ({ header, rows }) => hasOneWidth([...header, ...rows.map((row) => row.slice(1))]),
    'its rows differ in length',
  );

const schema: z.ZodType<Snapshot> = z.looseObject({
  snapshotVersion: z.literal(1),
  kind: z.enum(DOCUMENT_KINDS),
  url: z.string(),
  hasStrayBytes: z.boolean().optional(),
  hasUnreadStyles: z.boolean().optional(),
  hasDoctype: z.boolean().optional(),
  nodes: z.custom<SnapshotNode[]>(Array.isArray, 'expected a list'),
  values: z.array(z.tuple([position, z.string()])),
  frames: z.array(z.looseObject({ position, url: z.string(), read: z.boolean() })),
  isCutOff: z.boolean().optional(),
  omittedRows: position.optional(),
  grids: z.array(grid).optional(),
  data: dataViewSchema.optional(),
  boxes: z
    .array(
      z.tuple([
        position,
        position,
        z.number(),
        z.number(),
        z.number(),
        z.number(),
        z.enum(RECOGNITIONS).optional(),
      ]),
    )
    .optional(),
  corrections: z.array(z.object({ position, was: z.string(), now: z.string(), at: z.string() })).optional(),
  imageType: z.enum(['image/png', 'image/jpeg', 'image/tiff']).optional(),
});

function damaged(cause: string, place?: string): Refusal {
  return new Refusal('bad_snapshot', `The snapshot is damaged (${cause}). Capture the page again.`, place);
}

function checkNodes({ nodes, values, frames, boxes = [] }: Snapshot): void {
  checkLimit('documentNodes', nodes.length);
  const faulty = nodes.findIndex((node) => !isNode(node));
  if (faulty >= 0 || !nodes.length) throw damaged('not a node', `nodes[${Math.max(faulty, 0)}]`);
  const lists = {
    values: values.map(([at]) => at),
    frames: frames.map((frame) => frame.position),
    boxes: boxes.map(([at]) => at),
  };
  for (const [name, positions] of Object.entries(lists)) {
    const stray = positions.findIndex(
      (each) => typeof nodes[each] !== (name === 'boxes' ? 'string' : 'object'),
    );
    if (stray >= 0) throw damaged('there is no such node', `${name}[${stray}]`);
  }
}

/** Whether the elements nest is checked by `buildTree`, for snapshots from every source. */
export function readStoredSnapshot(source: string): Snapshot {
  let json: unknown;
  try {
    json = JSON.parse(source);
  } catch (error) {
    throw damaged(messageOf(error));
  }
  const parsed = schema.safeParse(json);
  if (!parsed.success) {
    const { path, message } = parsed.error.issues[0]!;
    if (path[0] !== 'snapshotVersion') throw damaged(message, z.core.toDotPath(path));
    throw new Refusal('bad_snapshot', 'Only version 1 can be read. Update Factpin.', 'snapshotVersion');
  }
  checkNodes(parsed.data);
  return parsed.data;
}
