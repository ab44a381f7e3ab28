// The first half of an evaluation: finding where each record stands.
import { Unresolved } from '../refusal.ts';
import type { Page } from './page.ts';
import type { ResolutionInput, RecordPlan, Scope } from './plan.ts';

/** One record, or one of the scopes that make up a named record. */
export interface Context {
  record: RecordPlan;
  scope: Scope;
  id: string;
  parent: Context | undefined;
  children: Context[];
  /** A later selector found it. */
  fallback: boolean;
}

export interface Located {
  contexts: Context[];
  findings: ResolutionInput[];
}

export function absence(page: Page, name: string): Pick<ResolutionInput, 'state' | 'code' | 'reason'> {
  const unread = page.tree.snapshot.frames.some((frame) => !frame.read)
    ? ' It may be in a frame that was not read.'
    : '';
  const reason = `No "${name}" was found. Check that you are signed in and that the page shows it.${unread}`;
  return { state: 'absent', code: 'no_records', reason };
}

function locate(
  page: Page,
  record: RecordPlan,
  parents: readonly (Context | undefined)[],
  nextId: () => string,
): Located {
  const attempt = (index: number): { found: (Scope | Unresolved)[][]; fallback: boolean } | undefined => {
    const found = parents.map((parent) => record.locators[index]!(page, parent?.scope));
    const any = found.some((scopes) => scopes.some((scope) => !(scope instanceof Unresolved)));
    const later = any || index + 1 === record.locators.length ? undefined : attempt(index + 1);
    return later ?? (any || index === 0 ? { found, fallback: index > 0 } : undefined);
  };
  const { found, fallback } = attempt(0)!;
  const { label, ...filed } = record.reportAs ?? { field: record.name, label: record.name };
  const located: Located = { contexts: [], findings: [] };
  for (const [index, parent] of parents.entries()) {
    const groupKey = parent?.id ?? null;
    if (record.required && !found[index]!.length) {
      located.findings.push({ ...filed, groupKey, ...absence(page, label) });
    }
    for (const scope of found[index]!) {
      if (scope instanceof Unresolved) {
        located.findings.push({ ...filed, groupKey, state: 'error', code: scope.code, reason: scope.reason });
        continue;
      }
      const context = { record, scope, id: scope.group ?? nextId(), parent, children: [], fallback };
      parent?.children.push(context);
      located.contexts.push(context);
    }
  }
  return located;
}

export function locateRecords(page: Page, records: readonly RecordPlan[]): Map<RecordPlan, Located> {
  const located = new Map<RecordPlan, Located>();
  let count = 0;
  for (const record of records) {
    const parents = record.parent ? located.get(record.parent)!.contexts : [undefined];
    located.set(
      record,
      locate(page, record, parents, () => `r${++count}`),
    );
  }
  return located;
}

/** Page order, with each parent before its children. */
export function inPageOrder(located: ReadonlyMap<RecordPlan, Located>): Context[] {
  const ordered: Context[] = [];
  const add = (siblings: Context[]): void => {
    for (const context of siblings.sort((a, b) => a.scope.node.index - b.scope.node.index)) {
      ordered.push(context);
      add(context.children);
    }
  };
  add([...located].flatMap(([record, { contexts }]) => (record.parent ? [] : contexts)));
  return ordered;
}
