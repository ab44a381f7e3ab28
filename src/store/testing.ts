// The store as a script for a browser page, since Node has no IndexedDB.
export { putRun } from './runs/write.ts';
export { under, read, write } from './database.ts';
export { deleteRun, readRows, readRun, readRunHeader } from './runs/runs.ts';
export { sweepSnapshots } from './snapshots.ts';
