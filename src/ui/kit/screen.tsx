import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Button } from './button.tsx';
import { goBack } from './navigation.ts';

interface Props {
  title: string;
  detail?: string;
  /** Buttons at the end of the title's line. */
  actions?: ComponentChildren;
  children: ComponentChildren;
}

/** The frame of a view that opens above a tab. Its title and Back take the place of the tab bar. */
export function Screen({ title, detail, actions, children }: Props): VNode {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => heading.current!.focus(), []);
  return (
    <>
      <div class="top-bar line">
        <Button kind="quiet" icon="back" label="Back" onClick={goBack} />
        <div class="grow">
          <h2 ref={heading} class="clipped" tabIndex={-1}>
            {title}
          </h2>
          {detail && <p class="muted small clipped">{detail}</p>}
        </div>
        {actions}
      </div>
      {children}
    </>
  );
}
