// A part as JSON text without its repeats. IndexedDB takes one string many times faster than the objects.
import type { Evidence, Fact, Location } from '../../engine/plan/batch.ts';
import type { Part } from './chunks.ts';

type EvidenceOrigin = Pick<Evidence, 'url' | 'observedAt' | 'sourceId'>;
type Extras = Omit<Fact, 'field' | 'value' | 'evidence' | 'evidences' | 'rawInput' | 'groupKey'>;

/** In place of a text that equals the one before it in the list. */
const SAME = 0;

/** A fact of a record with one evidence from the part's source, as nearly all are. */
type ShortFact = [
  field: string,
  groupKey: string,
  value: string,
  rawInput: string | typeof SAME,
  wording: string | typeof SAME,
  /** How much of the node path is that of the short fact before it, and the rest. */
  sharedPath: number,
  ownPath: string,
  offset: number,
  extras?: Extras,
  location?: Location,
];
type PackedFact = ShortFact | Omit<Fact, 'evidence'>;
type PackedPart = { source: EvidenceOrigin; facts: PackedFact[] };

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a.charCodeAt(length) === b.charCodeAt(length)) length++;
  return length;
}

export function packPart(part: Pick<Part, 'facts'>): string {
  const { url = '', observedAt = '', sourceId } = part.facts[0]?.evidence ?? {};
  let lastPath = '';
  const pack = (fact: Fact): PackedFact => {
    const { field, value, evidence, evidences, rawInput, groupKey, operations, index, currency, fallback } =
      fact;
    const { wording, location = {} } = evidence;
    const { nodePath, offset } = location;
    const isOwn =
      evidence.url === url && evidence.observedAt === observedAt && evidence.sourceId === sourceId;
    const isPlain = isOwn && evidences.length === 1 && evidence.applicability === undefined;
    if (!isPlain || groupKey === undefined || rawInput === undefined || !nodePath || offset === undefined) {
      return { ...fact, evidence: undefined } as PackedFact;
    }
    const shared = sharedLength(lastPath, nodePath);
    lastPath = nodePath;
    const short: ShortFact = [
      field,
      groupKey,
      value,
      rawInput === value ? SAME : rawInput,
      wording === rawInput ? SAME : wording,
      shared,
      nodePath.slice(shared),
      offset,
    ];
    const morePlace = Object.keys(location).length > 2;
    if (morePlace || operations || index !== undefined || currency || fallback)
      short[8] = { operations, index, currency, fallback };
    if (morePlace) short[9] = { ...location, nodePath: undefined, offset: undefined };
    return short;
  };
  return JSON.stringify({
    ...part,
    source: { url, observedAt, sourceId },
    facts: part.facts.map(pack),
  } satisfies PackedPart);
}

export function unpackPart<Packed extends Pick<Part, 'facts'> = Part>(text: string): Packed {
  const { source, facts, ...part } = JSON.parse(text) as PackedPart;
  const { url, observedAt, sourceId } = source;
  let nodePath = '';
  const unpack = (packed: PackedFact): Fact => {
    if (!Array.isArray(packed)) return { ...packed, evidence: packed.evidences[0]! };
    const [field, groupKey, value, raw, words, sharedPath, ownPath, offset, extras, place] = packed;
    const rawInput = raw === SAME ? value : raw;
    nodePath = nodePath.slice(0, sharedPath) + ownPath;
    const location = place ? { nodePath, offset, ...place } : { nodePath, offset };
    const evidence = { url, observedAt, wording: words === SAME ? rawInput : words, location, sourceId };
    const fact = { field, value, evidence, evidences: [evidence], rawInput, groupKey };
    return extras ? { ...fact, ...extras } : fact;
  };
  return { ...part, facts: facts.map(unpack) } as Packed;
}
