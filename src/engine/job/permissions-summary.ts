import type { Action } from '../run/actions.ts';
import type { Definition } from '../run/definition.ts';
import type { PageType } from '../run/crawl-plan.ts';
import { listedBy, type Level } from '../run/for-each.ts';
import { runPlanOf } from '../run/run-plan.ts';

/** Where a definition would go and what it would do there, to be shown before its first run. */
export interface Reach {
  /** Its own start, if it names one. Otherwise it starts on the page that it is run on. */
  url?: string;
  /** The hosts that it names. It gets none that the user has not granted. */
  hosts: string[];
  /** Sentences. */
  actions: string[];
}

function sentenceOf(action: Action): string[] {
  if (action.type === 'click') return [`Clicks ${action.selector}`];
  if (action.type === 'type') return [`Types "${action.text}" into ${action.selector}`];
  if (action.type === 'date') return [`Types the date "${action.date}" into ${action.selector}`];
  if (action.type === 'select') return [`Chooses "${action.value}" in ${action.selector}`];
  return action.type === 'scroll' ? [`Scrolls ${action.selector ?? 'the page'}`] : [];
}

function choosingOf(level: Level): string[] {
  const count = listedBy(level)?.length;
  if (level.type === 'address') return [`Opens each of ${count} addresses`];
  if (level.type === 'view')
    return level.views.flatMap(({ url, actions = [] }) => [
      ...(url ? [`Opens ${url}`] : []),
      ...actions.flatMap(sentenceOf),
    ]);
  const submit = level.submit ? `, and clicks ${level.submit}` : '';
  if (level.type === 'term')
    return [`Searches for each of ${count} terms in ${level.selector ?? level.template}${submit}`];
  return [`Chooses each ${level.column} in ${level.selector}${submit}`];
}

function pagingOf({ control, numbering }: PageType): string[] {
  const sentences: string[] = [];
  if (control?.type === 'scroll') sentences.push(`Scrolls ${control.selector ?? 'the list'} to its end`);
  else if (control)
    sentences.push(
      `Clicks ${control.selector ?? (control.type === 'next' ? 'the next page' : 'for more rows')} until the list ends`,
    );
  if (numbering) {
    const end = numbering.last === undefined ? 'until a page is empty' : `up to ${numbering.last}`;
    sentences.push(`Counts ${numbering.template ?? `the parameter "${numbering.name}"`} ${end}`);
  }
  return sentences;
}

export function describeReach(definition: Definition): Reach {
  const { url, allowedHosts, pageTypes: stages, follows, levels } = runPlanOf(definition);
  const steps = [...stages.values()].flatMap((stage) => [
    ...(stage.actions ?? []).flatMap(sentenceOf),
    ...pagingOf(stage),
  ]);
  return {
    url,
    hosts: [...new Set([...(url ? [new URL(url).hostname] : []), ...allowedHosts])],
    actions: [...levels.flatMap(choosingOf), ...steps, ...follows.map((link) => `Opens each ${link}`)],
  };
}

/** Whether it goes beyond the page that it starts on. */
export function crawls({ crawlPlan, ref }: Definition): boolean {
  const { control, numbering } = crawlPlan?.pageTypes.get(crawlPlan.start) ?? {};
  return (
    ref.engine === 'crawl' || !!control || !!numbering || !!crawlPlan?.follows.length || !!crawlPlan?.forEach
  );
}
