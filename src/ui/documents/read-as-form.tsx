import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { ReadAs } from '../../protocol/documents.ts';
import { Button } from '../kit/button.tsx';

const ENCODINGS: [label: string, usedFor: string][] = [
  ['windows-1252', 'Western European'],
  ['windows-1250', 'Central European'],
  ['iso-8859-2', 'Central European'],
  ['windows-1257', 'Baltic'],
  ['windows-1251', 'Cyrillic'],
  ['koi8-r', 'Cyrillic'],
  ['windows-1253', 'Greek'],
  ['windows-1254', 'Turkish'],
  ['windows-1255', 'Hebrew'],
  ['windows-1256', 'Arabic'],
  ['windows-874', 'Thai'],
  ['windows-1258', 'Vietnamese'],
  ['shift_jis', 'Japanese'],
  ['euc-jp', 'Japanese'],
  ['gb18030', 'Simplified Chinese'],
  ['big5', 'Traditional Chinese'],
  ['euc-kr', 'Korean'],
  ['utf-8', 'Unicode'],
];

interface Props {
  readAs: ReadAs;
  /** The file cannot be read as it says. */
  needed?: boolean;
  /** Also asks where the file was saved from. */
  withAddress?: boolean;
  onSubmit: (readAs: ReadAs) => void;
}

export function ReadAsForm({ readAs, needed, withAddress, onSubmit }: Props): VNode {
  const select = useRef<HTMLSelectElement>(null);
  const address = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => select.current!.focus(), []);
  function submit(event: Event): void {
    event.preventDefault();
    const url = (address.current?.value ?? readAs.url) || undefined;
    onSubmit({ encoding: select.current!.value || undefined, url });
  }
  return (
    <form class="stack read-as" onSubmit={submit}>
      <label>
        <span class="muted small">Encoding</span>
        <select ref={select}>
          {!needed && <option value="">As the file says</option>}
          {ENCODINGS.map(([label, usedFor]) => (
            <option value={label} selected={label === readAs.encoding}>
              {usedFor} ({label})
            </option>
          ))}
        </select>
      </label>
      {withAddress && (
        <label>
          <span class="muted small">Address it was saved from, for its links</span>
          <input
            ref={address}
            type="url"
            pattern="https?://.+"
            placeholder="https://"
            defaultValue={readAs.url}
          />
        </label>
      )}
      <Button type="submit" kind={needed ? 'primary' : 'plain'}>
        Read the file
      </Button>
    </form>
  );
}
