import type { VNode } from 'preact';
import { startOf } from '../../protocol/site.ts';
import type { DefinitionRecord } from '../../model/registry.ts';
import { reviewOf } from '../../store/definitions/review.ts';
import { useStored } from '../extension.ts';
import './reach.css';

/** Where a definition will go and what it will do there. It stands above Capture until it has done so. */
export function Reach({ definition, url }: { definition: DefinitionRecord; url: string }): VNode | null {
  const { ref, reach, crawls } = definition;
  const { value: review } = useStored('activity', () => reviewOf(definition), [ref.hash]);
  if (!review || review === 'none') return null;
  const start = crawls ? startOf(definition, url)! : url;
  const hosts = new Set([new URL(start).hostname, ...(crawls ? reach.hosts : [])]);
  return (
    <section class="reach small" aria-label="What this definition does" tabIndex={0}>
      <strong>
        {review === 'first' ? 'First run' : 'Its steps have changed'}. With your login on{' '}
        {[...hosts].join(', ')}, it:
      </strong>
      <ul>
        {start !== url && <li>Starts at {start}</li>}
        {reach.actions.map((action) => (
          <li>{action}</li>
        ))}
      </ul>
    </section>
  );
}
