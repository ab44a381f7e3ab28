import type { ComponentChildren, VNode } from 'preact';
import { Icon } from '../../kit/icon.tsx';
import { useFocused } from '../form.tsx';
import type { PickerState } from './picker-port.ts';
import { messageOf } from '../../../engine/refusal.ts';

interface Props {
  picker: PickerState;
  title: string;
  children: ComponentChildren;
  actions: ComponentChildren;
}

/** What stands in the editor's place while the user points at the page. */
export function PickingCard({ picker: { ready, error }, title, children, actions }: Props): VNode {
  return (
    <section ref={useFocused()} class="pane short stack picking" aria-label="Picking" tabIndex={-1}>
      <div class="notice" data-tone="info" role="status">
        <Icon name={ready || error ? 'pointer' : 'wait'} />
        <div class="grow">
          <strong>{ready ? title : 'Getting the page ready'}</strong>
          <div class="small">{children}</div>
        </div>
      </div>
      {error !== undefined && (
        <p class="small flaw" data-tone="warn" role="alert">
          {messageOf(error)}
        </p>
      )}
      <div class="line">{actions}</div>
      <p class="muted small keys">
        <kbd>↑</kbd> larger <kbd>↓</kbd> smaller <kbd>Enter</kbd> picks <kbd>Esc</kbd> leaves
      </p>
    </section>
  );
}
