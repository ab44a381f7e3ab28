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

/** These hold one table, so they get the one in view. */
export const FLAT_FORMATS = ['csv', 'tsv', 'html', 'jsonl'];

export type Build = (format: string, region: string) => Promise<{ blob: Blob; fileName: string }>;

export async function saveRows(build: Build, format: string): Promise<void> {
  const { blob, fileName } = await build(format, navigator.language);
  download(blob, fileName);
  toast(`Downloading ${fileName}`);
}

export async function copyRows(build: Build): Promise<void> {
  // Spreadsheets take the HTML, whose cells have types. Everything else takes the text.
  const text = await build(COPY, navigator.language);
  const html = await build('html', navigator.language);
  const plain = new Blob([text.blob], { type: 'text/plain' });
  await navigator.clipboard.write([new ClipboardItem({ 'text/plain': plain, 'text/html': html.blob })]);
  toast('Copied. Paste it into a spreadsheet.');
}

/** The format that goes to the clipboard. Every other is downloaded. */
export const COPY = 'tsv';

export function deliverRows(build: Build, format: string): Promise<void> {
  return format === COPY ? copyRows(build) : saveRows(build, format);
}

interface Props {
  build: Build;
  /** Does the work in place of `deliverRows`. */
  deliver?: typeof deliverRows;
  /** For a lesser choice beside the usual menu: its name in place of "Excel". */
  lesser?: string;
  /** Formats beyond those that any rows have. */
  more?: ExportFormat[];
  /** Items at the menu's end that do their own work. */
  others?: MenuItem[];
  /** The caller shows its error, where there is room. */
  task: Task;
}

/** One click for the usual spreadsheet, and a menu of the rest. */
export function ExportMenu({
  build,
  deliver = deliverRows,
  lesser,
  more = [],
  others = [],
  task,
}: Props): VNode {
  const kind = lesser ? 'quiet' : 'plain';
  const save = (format: string): void => task.start(() => deliver(build, format));
  const items: MenuItem[] = [
    { label: 'Copy for a spreadsheet', choose: () => save(COPY) },
    ...[...ROW_FORMATS, ...more].map((each) => ({ ...each, choose: () => save(each.format) })),
    ...others,
  ];
  return (
    <div class="split">
      <Button
        small
        kind={kind}
        icon={lesser ? undefined : 'download'}
        title="Download as an Excel workbook"
        busy={task.busy}
        onClick={() => save('xlsx')}
      >
        {lesser ?? 'Excel'}
      </Button>
      <Menu
        small
        kind={kind}
        icon="down"
        label={lesser ? `${lesser}, in other formats` : 'More ways to export'}
        items={items}
      />
    </div>
  );
}
