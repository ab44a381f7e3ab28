import { crawls, describeReach } from '../engine/job/permissions-summary.ts';
import type { Definition } from '../engine/run/definition.ts';
import type { DefinitionSummary } from './registry.ts';

export function summaryOf(definition: Definition): DefinitionSummary {
  const {
    ref,
    name,
    schemaVersion,
    body,
    match,
    actions,
    ready,
    documentKind,
    crawlPlan: course,
  } = definition;
  return {
    ref,
    name,
    schemaVersion,
    text: JSON.stringify(body),
    match,
    actions,
    ready,
    documentKind,
    crawls: crawls(definition),
    scrolls: course?.pageTypes.get(course.start)?.control?.type === 'scroll',
    reach: describeReach(definition),
  };
}
