import { elementScroll, observeElementOffset, observeElementRect, Virtualizer } from '@tanstack/virtual-core';
import type { RefObject } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';

export const ROW_PX = 30;
// Chrome cuts an element off at 2^25 device pixels. Past this height, a row takes less scrolling than it is tall.
const TALLEST_PX = 6_000_000;

export interface VirtualRows {
  /** The rows to draw. */
  start: number;
  end: number;
  heightPx: number;
  rowsInView: number;
  topOf(row: number): number;
  scrollTo(row: number): void;
}

/** Which of `count` rows are in view of a scroller that has one sticky header row. */
export function useVirtualRows(scroller: RefObject<HTMLElement | null>, count: number): VirtualRows {
  const [, redraw] = useState({});
  const stepPx = Math.min(ROW_PX, TALLEST_PX / count);
  const options = {
    count,
    overscan: 10,
    estimateSize: () => stepPx,
    getScrollElement: () => scroller.current,
    scrollToFn: elementScroll,
    observeElementOffset,
    observeElementRect,
    onChange: () => redraw({}),
  };
  const virtualizer = useMemo(() => new Virtualizer<HTMLElement, Element>(options), [stepPx]);
  virtualizer.setOptions(options);
  useLayoutEffect(() => {
    const stop = virtualizer._didMount();
    virtualizer._willUpdate();
    return stop;
  }, [virtualizer]);

  const items = virtualizer.getVirtualItems();
  const offset = virtualizer.scrollOffset ?? 0;
  const viewPx = (): number => (scroller.current?.clientHeight ?? 0) - ROW_PX;
  const squeeze = stepPx / ROW_PX;
  useLayoutEffect(() => {
    if (squeeze === 1) return;
    // Squeezed rows move against the scroller, and so must be placed anew at every pixel.
    const ending = new AbortController();
    scroller.current!.addEventListener('scroll', options.onChange, { signal: ending.signal });
    return () => ending.abort();
  }, [squeeze]);

  return {
    start: items[0]?.index ?? 0,
    end: (items.at(-1)?.index ?? -1) + 1,
    heightPx: count * stepPx + viewPx() * (1 - squeeze),
    rowsInView: Math.max(1, Math.floor(viewPx() / ROW_PX)),
    topOf: (row) => offset + (row * stepPx - offset) / squeeze,
    scrollTo(row) {
      const element = scroller.current!;
      const least = Math.ceil((row + 1) * stepPx - viewPx() * squeeze);
      element.scrollTop = Math.min(Math.max(element.scrollTop, least), row * stepPx);
    },
  };
}
