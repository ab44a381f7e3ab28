import type { VNode } from 'preact';
import { actionSchema, type Action } from '../../../engine/run/actions.ts';
import type { FactpinDefinition } from '../../../engine/formats/factpin/schema.ts';
import { parseBody } from '../../../engine/schema.ts';
import type { ControlPurpose } from '../../../engine/infer/pick/pick-control.ts';
import { ask } from '../../extension.ts';
import { Button } from '../../kit/button.tsx';
import { textOf, withLevel } from '../edits.ts';
import { usePicker, type PickingEvent } from './picker-port.ts';
import { PickingCard } from './picking-card.tsx';

/** As a capture would take them, which also shows that they work. */
export async function takeSteps(tabId: number, steps: Action[]): Promise<void> {
  for (const step of steps)
    await ask('runCommand', {
      id: crypto.randomUUID(),
      tabId,
      action: parseBody(actionSchema, step),
      parsers: [],
    });
}

const ASKS: Record<ControlPurpose, [title: string, hint: string]> = {
  step: [
    'Click what must be clicked first',
    'Factpin clicks it for you, now and at every capture. A field or a menu is recorded as it is filled in.',
  ],
  next: ['Click the button for the next page', 'The page stays as it is for now.'],
  more: ['Click the button that adds rows', 'The page stays as it is for now.'],
  each: [
    'Click what chooses the list',
    'A menu, a tab, one of a group of links, or a search box. The page stays as it is for now.',
  ],
  count: ['Click the page’s own count', 'Such as “1–20 of 227”, or “227 results”.'],
};

interface Props {
  tabId: number;
  definition: FactpinDefinition;
  purpose: ControlPurpose;
  onChange: (definition: FactpinDefinition) => void;
  onDone: () => void;
}

/** Ends after one click. */
export function ControlPicking({ tabId, definition, purpose, onChange, onDone }: Props): VNode {
  async function handle(event: PickingEvent): Promise<void> {
    // With no column to outline, this covers the frames that cannot be read.
    if (event.type === 'ready') await ask('pickColumn', { tabId, text: textOf(definition) });
    if (event.type !== 'click') return;
    const { step, level, ...change } = await ask('pickControl', { tabId, mark: event.node, purpose });
    if (step?.type === 'click') await takeSteps(tabId, [step]);
    const changed = {
      ...definition,
      ...change,
      ...(step && { actions: [...(definition.actions ?? []), step] }),
    };
    onChange(level ? withLevel(changed, level) : changed);
    onDone();
  }
  const picker = usePicker(tabId, handle, onDone);
  const [title, hint] = ASKS[purpose];
  const cancel = (
    <Button small onClick={onDone}>
      Cancel
    </Button>
  );
  return (
    <PickingCard picker={picker} title={title} actions={cancel}>
      {hint}
    </PickingCard>
  );
}
