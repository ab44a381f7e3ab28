import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { listInText } from '../../../engine/job/inputs/given-list.ts';
import { messageOf } from '../../../engine/refusal.ts';
import { MAX_INPUTS, tooManyInputs, type Level } from '../../../engine/run/for-each.ts';
import { ask } from '../../extension.ts';
import { FileButton } from '../../kit/file-button.tsx';
import { useTask } from '../../kit/hooks.ts';
import { Failed } from '../../kit/notice.tsx';

type ListLevel = Extract<Level, { type: 'address' | 'term' }>;

/** The addresses or search terms of a level, pasted or from a file. While the text has a fault, the level has none. */
export function ListField({
  level,
  onChange,
}: {
  level: ListLevel;
  onChange: (level: ListLevel) => void;
}): VNode {
  const { type, column, values } = level;
  const [typed, setTyped] = useState({ text: values?.join('\n') ?? '', gives: values?.join('\n') });
  const [fault, setFault] = useState<string>();
  const reading = useTask();
  const given = values?.join('\n');
  // Undo changes the values from outside.
  useEffect(() => {
    if (given === typed.gives) return;
    setTyped({ text: given ?? '', gives: given });
    setFault(undefined);
  }, [given]);

  function take(text: string): void {
    let list: string[] | undefined;
    try {
      list = text.trim() ? listInText(text, { type, column }) : undefined;
      if (list && list.length > MAX_INPUTS) throw new Error(tooManyInputs(list.length));
      setFault(undefined);
    } catch (error) {
      list = undefined;
      setFault(messageOf(error));
    }
    setTyped({ text, gives: list?.join('\n') });
    onChange({ ...level, values: list });
  }

  const read = async (file: File): Promise<void> =>
    take((await ask('readList', { file, name: file.name, type, column })).join('\n'));
  const name = type === 'address' ? 'Addresses' : 'Search terms';
  return (
    <>
      <textarea
        class="small"
        rows={5}
        wrap="off"
        aria-label={name}
        aria-invalid={!!fault}
        placeholder={`Paste ${name.toLowerCase()}, one a line`}
        spellcheck={false}
        value={typed.text}
        onInput={({ currentTarget }) => take(currentTarget.value)}
      />
      {fault && (
        <p class="small flaw" data-tone="bad" role="alert">
          {fault}
        </p>
      )}
      <Failed title="The file was not read" error={reading.error} onDismiss={reading.dismiss} />
      <div class="line">
        <FileButton
          small
          icon="upload"
          accept=".txt,.csv,.tsv,.xlsx,.xls,.ods"
          multiple={false}
          busy={reading.busy}
          onFiles={([file]) => file && reading.start(() => read(file))}
        >
          From a file
        </FileButton>
        <span class="muted small">Text, CSV or a workbook</span>
      </div>
    </>
  );
}
