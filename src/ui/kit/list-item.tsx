import type { ComponentChildren, VNode } from 'preact';
import { Icon } from './icon.tsx';

interface Props {
  title: string;
  detail: ComponentChildren;
  /** Makes the whole item a button. */
  onOpen?: () => void;
  /** Stands at the end of the line: a tag, or, without `onOpen`, buttons. */
  children?: ComponentChildren;
}

/** One entry of a `<ul>` that fills a screen. */
export function ListItem({ title, detail, onOpen, children }: Props): VNode {
  const content = (
    <>
      <span class="grow">
        <strong class="clipped">{title}</strong> <span class="muted small clipped">{detail}</span>
      </span>
      {children}
    </>
  );
  return (
    <li class="list-item">
      {onOpen ? (
        <button type="button" class="line" onClick={onOpen}>
          {content}
          <Icon name="next" />
        </button>
      ) : (
        <div class="line">{content}</div>
      )}
    </li>
  );
}
