import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { Button, type ButtonProps } from './button.tsx';

interface Props extends ButtonProps {
  accept: string;
  multiple?: boolean;
  onFiles: (files: File[]) => void;
}

export function FileButton({ accept, multiple = true, onFiles, ...button }: Props): VNode {
  const input = useRef<HTMLInputElement>(null);
  const choose = (): void => {
    onFiles([...input.current!.files!]);
    // Otherwise the same file, once mended, could not be chosen again.
    input.current!.value = '';
  };
  return (
    <>
      <Button {...button} onClick={() => input.current!.click()} />
      <input ref={input} type="file" accept={accept} multiple={multiple} hidden onChange={choose} />
    </>
  );
}
