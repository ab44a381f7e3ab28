// The engine's side of authoring. It is loaded when the Worker is first asked for it.
import { parseDefinitionText } from '../engine/formats/compile.ts';
import type { FactpinDefinition } from '../engine/formats/factpin/schema.ts';
import { importSitemap } from '../engine/formats/compat/sitemap/sitemap.ts';
import { renamed, understandClick, understood } from '../engine/infer/pick/clicks.ts';
import { findOffers, tryOn } from '../engine/infer/paging/completeness-hints.ts';
import { pickControl, stepAt } from '../engine/infer/pick/pick-control.ts';
import { partsOfSpots } from '../engine/infer/printed/definition.ts';
import { spotsOn } from '../engine/infer/printed/spots.ts';
import { findUnread } from '../engine/infer/structure/unread.ts';
import { blankDefinition, suggest, type Suggestion } from '../engine/infer/suggest.ts';
import { Unresolved, Refusal } from '../engine/refusal.ts';
import { findAuthPrompt } from '../engine/signs/auth-prompt.ts';
import type { Snapshot } from '../engine/tree/snapshot.ts';
import { attributeOf, buildTree, closest, isHidden, textContent, type Tree } from '../engine/tree/tree.ts';
import type { Guesses, NodeAddress } from '../protocol/authoring.ts';
import type { TopicCalls } from '../protocol/calls/worker.ts';
import type { Handlers } from '../protocol/rpc.ts';
import type { TabSnapshot } from '../protocol/engine.ts';
import type { EarlierPage } from '../protocol/page.ts';
import { stitchFrames } from './stitch.ts';
import { suggestUndrawn } from './undrawn.ts';
import { recordedStep } from '../engine/infer/inputs/recorded-step.ts';
import { definitionOf } from '../model/compile-cache.ts';
import { checkReplay } from '../engine/infer/inputs/replay-check.ts';
import { storedRun } from './stored.ts';
import { levelAt, findInputFacts } from '../engine/infer/inputs/levels.ts';

function orRefuse<T>(result: T | Unresolved): T {
  if (result instanceof Unresolved) throw new Refusal(result.code, result.reason);
  return result;
}

/** Converts between positions in the stitched tree and positions in its frames' snapshots. */
async function placesIn(tree: Tree, reading: TabSnapshot) {
  const stitched = reading.length > 1 ? await stitchFrames(reading) : undefined;
  const nodeAddress = (at: number): NodeAddress => {
    const { frame, position } = stitched?.framePosition(at) ?? { frame: 0, position: at };
    return [frame, position];
  };
  const positionOf = ([frame, position]: NodeAddress): number =>
    tree.nodes.findIndex(({ index }) => {
      const place = nodeAddress(index);
      return place[0] === frame && place[1] === position;
    });
  return { placeOf: nodeAddress, positionOf };
}

const isOnlyHeading = ({ definition }: Suggestion): boolean => definition.fields?.length === 1;

const SHOWS_ALL = /\b(all|alles?|tou(s|t|tes)|tod[oa]s?|tutt[ieo])\b|全部|すべて/i;

/** A click that brought the list, or all of it, must come first next time too. One that turned a page must not. */
function revealingStep(best: Suggestion | undefined, { json, position }: EarlierPage): Guesses['step'] {
  if (!best?.rows.length) return undefined;
  const earlier = buildTree(JSON.parse(json) as Snapshot);
  const control = earlier.nodes[position];
  const had = tryOn(earlier, best.definition).records.length;
  if (!control || had >= best.rowCount || (had > 0 && !SHOWS_ALL.test(textContent(control))))
    return undefined;
  const step = stepAt(earlier, position);
  return step instanceof Unresolved ? undefined : step;
}

export function authoringHandlers(
  storedTree: (hash: string) => Promise<Tree>,
): Handlers<TopicCalls<'authoring'>> {
  return {
    loadAuthoring() {},
    async suggestFor({ snapshot, before }) {
      const tree = await storedTree(snapshot);
      const all = suggest(tree);
      // Anything that ranks below a bare heading is boilerplate.
      const suggestions = all[0] && isOnlyHeading(all[0]) ? [] : all.filter((each) => !isOnlyHeading(each));
      return {
        snapshot,
        guesses: suggestions.map(({ definition, label, questions }) => ({ definition, label, questions })),
        blank: blankDefinition(tree),
        unreadFrames: tree.snapshot.frames.flatMap(({ read, position, url }) =>
          read || isHidden(tree.nodes[position]!) ? [] : url,
        ),
        hasAuthPrompt: !!findAuthPrompt(tree, false),
        step: before && revealingStep(suggestions[0], before),
      };
    },
    suggestUndrawn: async ({ snapshot, answers }) => suggestUndrawn(await storedTree(snapshot), answers),
    async pickColumn({ snapshot, reading, text, current: given, click }) {
      const tree = await storedTree(snapshot);
      const { placeOf, positionOf } = await placesIn(tree, reading);
      const current = given && renamed(given, positionOf);
      const result = click
        ? orRefuse(understandClick(tree, text, current, { ...click, node: positionOf(click.node) }))
        : current && understood(tree, current, 'column');
      if (!result || result instanceof Unresolved) return { outlines: [] };
      const { pick, meaning, picked } = result;
      const { definition, field, matches, rows, questions, positional } = picked;
      const outlines = reading.map((_, frame) => {
        const own = (all: number[]): number[] =>
          all.map(placeOf).flatMap(([at, position]) => (at === frame ? position : []));
        return { matches: own(matches), rows: own(rows), rejected: own(pick.rejected) };
      });
      const link = closest(tree.nodes[pick.examples[0]!]!, (each) => !!attributeOf(each, 'href'));
      const hasLink = !!link && field.attribute !== 'href';
      const column = {
        meaning,
        definition,
        id: field.id,
        matchCount: matches.length,
        questions,
        positional,
        hasLink,
      };
      return { column: { ...column, pick: renamed(pick, placeOf) }, outlines };
    },
    async pickControl({ snapshot, reading, place, purpose }) {
      const tree = await storedTree(snapshot);
      const position = (await placesIn(tree, reading)).positionOf(place);
      if (purpose === 'each') return { level: orRefuse(levelAt(tree, position)) };
      return orRefuse(pickControl(tree, position, purpose));
    },
    describeStep: ({ definition, json, position, enter }) =>
      recordedStep(definitionOf(definition), buildTree(JSON.parse(json) as Snapshot), position, enter),
    compareReplay: async ({ recording, replay }) =>
      checkReplay(await storedRun(recording), await storedRun(replay)),
    findSpots: async ({ snapshot, page }) => spotsOn(await storedTree(snapshot), page),
    async pickSpots({ snapshot, ids }) {
      const tree = await storedTree(snapshot);
      const { parts, questions } = partsOfSpots(tree, ids);
      return { definition: { ...blankDefinition(tree), ...parts }, questions };
    },
    findOffers: async ({ text, snapshot }) =>
      findOffers(await storedTree(snapshot), JSON.parse(text) as FactpinDefinition),
    findInputFacts: async ({ text, snapshot }) =>
      findInputFacts(await storedTree(snapshot), JSON.parse(text) as FactpinDefinition),
    findUnread: async ({ text, snapshot }) =>
      findUnread(await storedTree(snapshot), JSON.parse(text) as FactpinDefinition),
    convertSitemap: ({ text }) => importSitemap(parseDefinitionText(text)),
  };
}
