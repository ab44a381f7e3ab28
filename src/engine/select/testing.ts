import { SnapshotWriter } from '../tree/snapshot.ts';
import { buildTree, type ElementNode } from '../tree/tree.ts';

/** One heading row, then rows of one cell that count from 0. */
export function longTable(length: number) {
  const writer = new SnapshotWriter('html', 'about:blank');
  writer.open('table');
  for (let row = -1; row < length; row++) {
    writer.open('tr');
    writer.open(row < 0 ? 'th' : 'td');
    writer.text(row < 0 ? 'Heading' : String(row));
    writer.close();
    writer.close();
  }
  writer.close();
  const tree = buildTree(writer.snapshot);
  return { tree, rows: tree.root.children.slice(1) as ElementNode[] };
}
