import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { Button } from './button.tsx';
import { useTask } from './hooks.ts';
import { Failed } from './notice.tsx';

interface Props {
  title: string;
  /** What will be lost. */
  children: ComponentChildren;
  /** The words on the button that does it. */
  action: string;
  onConfirm: () => Promise<unknown>;
  onClose: () => void;
}

/** Asks before something that cannot be undone. The browser's dialog holds the focus and gives it back. */
export function Confirm({ title, children, action, onConfirm, onClose }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  const task = useTask();
  useLayoutEffect(() => dialog.current!.showModal(), []);
  const close = (): void => dialog.current?.close();
  return (
    <dialog ref={dialog} class="confirm stack" aria-labelledby={id} onClose={onClose}>
      <h2 id={id}>{title}</h2>
      <p class="muted">{children}</p>
      <Failed title="That did not work" error={task.error} />
      <div class="line">
        <Button onClick={close}>Cancel</Button>
        <Button kind="primary" busy={task.busy} onClick={() => task.start(() => onConfirm().then(close))}>
          {action}
        </Button>
      </div>
    </dialog>
  );
}
