import type { VNode } from 'preact';

// Strokes on a grid of 16.
const PATHS = {
  alert: 'M8 2.2 14.4 13.3H1.6zM8 6.6v3M8 11.4v.1',
  back: 'M13 8H3m4-4L3 8l4 4',
  capture:
    'M2 5.5v-2A1.5 1.5 0 0 1 3.5 2h2m5 0h2A1.5 1.5 0 0 1 14 3.5v2m0 5v2a1.5 1.5 0 0 1-1.5 1.5h-2m-5 0h-2A1.5 1.5 0 0 1 2 12.5v-2m3.5-4h5m-5 3h3',
  changes: 'M2.5 5h11m-3-3 3 3-3 3m3 3h-11m3-3-3 3 3 3',
  check: 'M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8M5.3 8.2l1.9 1.9 3.5-3.9',
  clock: 'M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8M8 4.8V8l2.2 1.4',
  close: 'm4 4 8 8m0-8-8 8',
  down: 'm4 6.2 4 4 4-4',
  download: 'M8 2v8M4.8 7 8 10.2 11.2 7M2.5 11.5v2h11v-2',
  edit: 'M2.5 13.5l.7-3.2 7.6-7.6 2.5 2.5-7.6 7.6zM9.2 4.3l2.5 2.5',
  expand: 'M9.5 2.5h4v4m0-4L8 8M6.5 3.5h-4v10h10v-4',
  file: 'M9 1.8H3.3v12.4h9.4V5.5zv3.7h3.7M5.8 8.5h4.4M5.8 11h3',
  filter: 'M2.5 4h11M4.5 8h7M6.5 12h3',
  info: 'M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8M8 7.5V11M8 5v.1',
  lock: 'M3.3 7h9.4v7H3.3zM5.3 7V4.7a2.7 2.7 0 0 1 5.4 0V7M8 9.8v1.4',
  more: 'M3.2 8h.1M8 8h.1m4.6 0h.1',
  next: 'm6.2 4 4 4-4 4',
  pause: 'M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8M6.5 5.8v4.4m3-4.4v4.4',
  pin: 'M8 14.3S3.3 10.3 3.3 6.5a4.7 4.7 0 0 1 9.4 0c0 3.8-4.7 7.8-4.7 7.8M8 5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3',
  pointer: 'M3 2.5l10 4.3-4.2 1.9-1.9 4.3zM8.8 8.7l4.2 4.3',
  previous: 'm9.8 4-4 4 4 4',
  record:
    'M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8M8 6.3a1.7 1.7 0 1 0 0 3.4 1.7 1.7 0 0 0 0-3.4m0 1v1.4',
  settings:
    'M2 4.5h6.5m3.4 0H14M2 11.5h2.1m3.4 0H14M10.2 2.8a1.7 1.7 0 1 0 0 3.4 1.7 1.7 0 0 0 0-3.4M5.8 9.8a1.7 1.7 0 1 0 0 3.4 1.7 1.7 0 0 0 0-3.4',
  stop: 'M4 4h8v8H4z',
  table: 'M2 3h12v10H2zM2 6.4h12M2 9.7h12M6.2 3v10',
  trend: 'M2 2.5v11h12M4.8 10l2.7-3.3 2.2 1.8 3.6-4.2',
  undo: 'M5.5 3 2.5 6l3 3m-3-3H10a3.5 3.5 0 0 1 0 7H7',
  upload: 'M8 10.2v-8M4.8 5.2 8 2l3.2 3.2M2.5 11.5v2h11v-2',
  wait: 'M8 2a6 6 0 1 0 6 6',
};

export type IconName = keyof typeof PATHS;

/** Decoration: the words beside it, or its button's label, carry the meaning. */
export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
