// A record of the page's own data, a member to a line, with the cited ones marked.
import type { ComponentChild, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Evidence } from '../../engine/plan/batch.ts';
import { placeEvidence, type Span } from '../../engine/plan/spans.ts';
import { Unresolved } from '../../engine/refusal.ts';
import type { Tree } from '../../engine/tree/tree.ts';
import { parseJson, type JsonNode } from '../../engine/values/json.ts';

function drawn(node: JsonNode, source: string, spans: Span[]): ComponentChild {
  if ('text' in node) {
    const text = source.slice(node.start, node.end);
    return spans.some(({ start }) => start >= node.start && start < node.end) ? <mark>{text}</mark> : text;
  }
  const [opening, closing] = node.kind === 'object' ? '{}' : '[]';
  const children =
    node.kind === 'object' ? [...node.members] : node.items.map((item) => [undefined, item] as const);
  return [
    opening,
    children.map(([name, child]) => (
      <div class="member">
        {name !== undefined && <span class="muted">{name}: </span>}
        {drawn(child, source, spans)}
      </div>
    )),
    closing,
  ];
}

export default function SavedRecord({ tree, evidences }: { tree: Tree; evidences: Evidence[] }): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    scroller
      .current!.querySelector('mark')
      ?.scrollIntoView({ block: 'center', container: 'nearest' } as object);
  }, [tree, evidences]);
  const placed = evidences.flatMap((evidence) => placeEvidence(tree, evidence) ?? []);
  const source = placed[0]?.raw ?? '';
  const record = parseJson(source);
  const spans = placed.flatMap(({ span }) => span ?? []);
  return (
    <>
      <p class="pointer small">
        <code>{evidences[0]!.location?.pointer}</code>
      </p>
      <div ref={scroller} class="saved-page record" role="document" aria-label="Saved record" tabIndex={0}>
        {record instanceof Unresolved ? source : drawn(record, source, spans)}
      </div>
    </>
  );
}
