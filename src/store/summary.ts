import { crawls, describeReach } from '../engine/crawl/reach.ts';
import type { Definition } from '../engine/formats/definition.ts';
import type { DefinitionSummary } from './registry.ts';

export function summaryOf(definition: Definition): DefinitionSummary {
  const { ref, name, schemaVersion, body, match, actions, ready, documentKind, course } = definition;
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
    scrolls: course?.stages.get(course.start)?.control?.type === 'scroll',
    reach: describeReach(definition),
  };
}
