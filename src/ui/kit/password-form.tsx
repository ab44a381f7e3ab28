import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Button } from './button.tsx';

interface Props {
  /** The last password that was given did not open the file. */
  wrong: boolean;
  onSubmit: (password: string) => void;
}

export function PasswordForm({ wrong, onSubmit }: Props): VNode {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => input.current!.focus(), []);
  function submit(event: Event): void {
    event.preventDefault();
    onSubmit(input.current!.value);
  }
  return (
    <form class="stack" onSubmit={submit}>
      <div class="line">
        <input
          ref={input}
          class="grow"
          type="password"
          required
          autocomplete="off"
          aria-label="Password"
          placeholder="Password"
          aria-invalid={wrong}
        />
        <Button type="submit" kind="primary">
          Open
        </Button>
      </div>
      <p class="muted small">
        The password is not kept. If you capture or export the file, its text is stored without one.
      </p>
      {wrong && (
        <p class="small" style="color: var(--bad)" role="alert">
          That password does not open it.
        </p>
      )}
    </form>
  );
}
