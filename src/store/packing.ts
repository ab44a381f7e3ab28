// A part as JSON text without its repeats. IndexedDB takes one string many times faster than the objects.
import type { Evidence, Fact, Location } from '../engine/plan/batch.ts';
import type { Part } from './chunks.ts';

type Source = Pick<Evidence, 'url' | 'observedAt' | 'sourceId'>;
type PackedEvidence = Evidence | [wording: string, location: Location];
type Extras = Omit<Fact, 'field' | 'value' | 'evidence' | 'evidences'>;
type PackedFact = [field: string, value: string, evidences: PackedEvidence[], extras: Extras];
type PackedPart = Omit<Part, 'facts'> & { source: Source; facts: PackedFact[] };

export function packPart(part: Part): string {
  const { url = '', observedAt = '', sourceId } = part.facts[0]?.evidence ?? {};
  const packEvidence = (evidence: Evidence): PackedEvidence =>
    evidence.url === url &&
    evidence.observedAt === observedAt &&
    evidence.sourceId === sourceId &&
    evidence.applicability === undefined &&
    evidence.location
      ? [evidence.wording, evidence.location]
      : evidence;
  const facts = part.facts.map(({ field, value, evidence: _first, evidences, ...extras }): PackedFact => [
    field,
    value,
    evidences.map(packEvidence),
    extras,
  ]);
  return JSON.stringify({ ...part, source: { url, observedAt, sourceId }, facts } satisfies PackedPart);
}

export function unpackPart(text: string): Part {
  const { source, facts, ...part } = JSON.parse(text) as PackedPart;
  const { url, observedAt, ...named } = source;
  const unpackEvidence = (packed: PackedEvidence): Evidence =>
    Array.isArray(packed) ? { url, observedAt, wording: packed[0], location: packed[1], ...named } : packed;
  const unpackFact = ([field, value, packed, extras]: PackedFact): Fact => {
    const evidences = packed.map(unpackEvidence);
    return { field, value, evidence: evidences[0]!, evidences, ...extras };
  };
  return { ...part, facts: facts.map(unpackFact) };
}
