import { lazy } from '../kit/lazy.tsx';

/**
 * Every screen of the panel. A new one is a line here and a module whose default export is its component;
 * its code is fetched when it is first shown. `navigate(name, props)` opens it.
 */
export const VIEWS = {
  page: lazy(() => import('../page/page-view.tsx')),
  library: lazy(() => import('../library/library-view.tsx')),
  definition: lazy(() => import('../library/definition-view.tsx')),
  importReport: lazy(() => import('../import/import-report.tsx')),
  suggestion: lazy(() => import('../author/suggest/suggestion-view.tsx')),
  editor: lazy(() => import('../author/edit/editor-view.tsx')),
  forEach: lazy(() => import('../author/inputs/for-each-view.tsx')),
  repeat: lazy(() => import('../author/inputs/repeat-view.tsx')),
  history: lazy(() => import('../history/history-view.tsx')),
  allRows: lazy(() => import('../history/all-rows-view.tsx')),
  changes: lazy(() => import('../changes/changes-view.tsx')),
  change: lazy(() => import('../changes/change-view.tsx')),
  trend: lazy(() => import('../changes/trend-view.tsx')),
  again: lazy(() => import('../history/again-view.tsx')),
  repair: lazy(() => import('../history/repair-view.tsx')),
  schedules: lazy(() => import('../schedules/schedules-view.tsx')),
  schedule: lazy(() => import('../schedules/schedule-view.tsx')),
  files: lazy(() => import('../documents/files-view.tsx')),
  file: lazy(() => import('../documents/file-view.tsx')),
  manyFiles: lazy(() => import('../documents/many-files-view.tsx')),
  tables: lazy(() => import('../documents/tables-view.tsx')),
  settings: lazy(() => import('../settings/settings-view.tsx')),
  checkBundle: lazy(() => import('../bundle/check-view.tsx')),
  run: lazy(() => import('../run/run-view.tsx')),
};

type AllViews = typeof VIEWS;

declare module '../kit/navigation.ts' {
  interface Views extends AllViews {}
}
