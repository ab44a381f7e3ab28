import type { VNode } from 'preact';
import { useId, useRef } from 'preact/hooks';
import { Button, type ButtonProps } from './button.tsx';

export interface MenuItem {
  label: string;
  hint?: string;
  choose(): void;
}

/** A button that opens a menu. The browser's popover places it, closes it and gives the focus back. */
export function Menu({ items, ...button }: ButtonProps & { items: MenuItem[] }): VNode {
  const id = useId();
  const menu = useRef<HTMLDivElement>(null);

  function move(event: KeyboardEvent): void {
    const buttons = [...menu.current!.querySelectorAll('button')];
    const at = buttons.indexOf(event.target as HTMLButtonElement);
    const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (event.key === 'Tab') menu.current!.hidePopover();
    if (event.key === 'Escape') event.stopPropagation();
    if (to === undefined) return;
    event.preventDefault();
    buttons.at(to % buttons.length)!.focus();
  }

  return (
    <>
      <Button {...button} id={`${id}-button`} aria-haspopup="menu" popovertarget={id} />
      <div
        ref={menu}
        id={id}
        class="menu"
        role="menu"
        popover="auto"
        aria-labelledby={`${id}-button`}
        onKeyDown={move}
      >
        {items.map((item, index) => (
          <button
            type="button"
            role="menuitem"
            tabIndex={-1}
            autofocus={index === 0}
            onClick={() => {
              menu.current!.hidePopover();
              item.choose();
            }}
          >
            <span class="grow">{item.label}</span> <span class="muted small">{item.hint}</span>
          </button>
        ))}
      </div>
    </>
  );
}
