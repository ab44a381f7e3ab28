import type { VNode } from 'preact';
import { Button } from '../kit/button.tsx';
import { download } from '../kit/download.ts';
import type { Task } from '../kit/hooks.ts';
import { Menu, type MenuItem } from '../kit/menu.tsx';
import { toast } from '../kit/toast.tsx';

export interface ExportFormat {
  format: string;
  label: string;
  hint: string;
}

const ROW_FORMATS: ExportFormat[] = [
  { format: 'xlsx', label: 'Excel workbook', hint: 'with evidence' },
  { format: 'csv', label: 'CSV', hint: '.csv' },
  { format: 'md', label: 'Markdown', hint: '.md' },
  { format: 'jsonl', label: 'JSON Lines', hint: '.jsonl' },
];

type Build = (format: string) => Promise<{ blob: Blob; fileName: string }>;

export async function saveRows(build: Build, format: string): Promise<void> {
  const { blob, fileName } = await build(format);
  download(blob, fileName);
  toast(`Downloading ${fileName}`);
}

export async function copyRows(build: Build): Promise<void> {
  const { blob } = await build('tsv');
  await navigator.clipboard.writeText(await blob.text());
  toast('Copied. Paste it into a spreadsheet.');
}

interface Props {
  build: Build;
  /** Formats beyond those that any rows have. */
  more?: ExportFormat[];
  /** Items at the menu's end that do their own work. */
  others?: MenuItem[];
  /** The caller shows its error, where there is room. */
  task: Task;
}

/** One click for the usual spreadsheet, and a menu of the rest. */
export function ExportMenu({ build, more = [], others = [], task }: Props): VNode {
  const save = (format: string): void => task.start(() => saveRows(build, format));
  const copy = (): void => task.start(() => copyRows(build));
  const items: MenuItem[] = [
    { label: 'Copy for a spreadsheet', choose: copy },
    ...[...ROW_FORMATS, ...more].map((each) => ({ ...each, choose: () => save(each.format) })),
    ...others,
  ];
  return (
    <div class="split">
      <Button
        small
        icon="download"
        title="Download as an Excel workbook"
        busy={task.busy}
        onClick={() => save('xlsx')}
      >
        Excel
      </Button>
      <Menu small icon="down" label="More ways to export" items={items} />
    </div>
  );
}
