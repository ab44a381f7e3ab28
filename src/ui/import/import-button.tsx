import type { VNode } from 'preact';
import { checkLimit } from '../../engine/limits.ts';
import { ask } from '../extension.ts';
import type { ButtonProps } from '../kit/button.tsx';
import { FileButton } from '../kit/file-button.tsx';
import type { Task } from '../kit/hooks.ts';
import { toast } from '../kit/toast.tsx';
import { navigate } from '../kit/navigation.ts';
import { messageOf } from '../../engine/refusal.ts';

/** No format of definitions has these keys. Text that is no JSON is left for the engine to explain. */
function isSitemap(text: string): boolean {
  try {
    const { selectors, data } = JSON.parse(text) as { selectors?: unknown; data?: { sitemap?: unknown } };
    return Array.isArray(selectors) || typeof data?.sitemap === 'string';
  } catch {
    return false;
  }
}

async function importFile(file: File): Promise<string> {
  checkLimit('definitionBytes', file.size);
  const { decodeText } = await import('../../engine/documents/decode.ts');
  const text = decodeText(new Uint8Array(await file.arrayBuffer()));
  if (isSitemap(text)) {
    const { record, notes } = await ask('importSitemap', { text });
    navigate('importReport', { name: record.name, notes });
    return record.name;
  }
  return (await ask('addDefinition', { text, name: file.name.replace(/\.json$/i, '') })).name;
}

/** A bad file does not keep the good ones out. */
export async function importFiles(files: File[]): Promise<void> {
  const names: string[] = [];
  const failures: string[] = [];
  for (const file of files) {
    await importFile(file).then(
      (name) => names.push(`“${name}”`),
      (error: unknown) => failures.push(`${file.name}: ${messageOf(error)}`),
    );
  }
  if (names.length) toast(`Added ${names.join(', ')}`);
  if (failures.length) throw new Error(failures.join('\n'));
}

/** The caller shows the task's error, where there is room. */
export function ImportButton({ task, ...button }: ButtonProps & { task: Task }): VNode {
  return (
    <FileButton
      icon="upload"
      accept=".json,application/json"
      busy={task.busy}
      onFiles={(files) => task.start(() => importFiles(files))}
      {...button}
    >
      Import a definition
    </FileButton>
  );
}
