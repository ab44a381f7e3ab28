import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { FactpinDefinition } from '../../../engine/formats/factpin/schema.ts';
import type { Click } from '../../../engine/infer/pick/clicks.ts';
import type { Question } from '../../../engine/infer/columns/column-types.ts';
import type { PickedColumn } from '../../../protocol/authoring.ts';
import { ask } from '../../extension.ts';
import { Button } from '../../kit/button.tsx';
import { counted } from '../../kit/wording.ts';
import { textOf } from '../edits.ts';
import { usePicker, type PickingEvent } from './picker-port.ts';
import { PickingCard } from './picking-card.tsx';

export interface ColumnPickingProps {
  tabId: number;
  definition: FactpinDefinition;
  questions: Question[];
  /** Every column is one value of the page. */
  pageLevel?: boolean;
  onChange: (definition: FactpinDefinition, more: { snapshot?: string; questions: Question[] }) => void;
  onDone: () => void;
}

interface Stage {
  definition: FactpinDefinition;
  questions: Question[];
  column?: PickedColumn<string>;
}

function titleOf({ meaning, id, matchCount }: PickedColumn<string>): string {
  const what = { column: 'Added', example: 'Widened', rejected: 'Narrowed', part: 'Trimmed' }[meaning];
  return `${what} “${id}”: ${counted(matchCount, 'value')}`;
}

export function ColumnPicking(props: ColumnPickingProps): VNode {
  const { tabId, definition, questions, pageLevel, onChange, onDone } = props;
  // One for each click, so that Undo takes back just that.
  const stages = useRef<Stage[]>([{ definition, questions }]).current;
  const [column, setColumn] = useState<PickedColumn<string>>();

  async function handle(event: PickingEvent): Promise<void> {
    if (event.type === 'undo' && stages.length > 1) stages.pop();
    const before = stages.at(-1)!;
    const click: Click<string> | undefined = event.type === 'click' ? { ...event, pageLevel } : undefined;
    const request = { tabId, text: textOf(before.definition), current: before.column?.pick, click };
    const { snapshot, column: picked } = await ask('pickColumn', request);
    if (click && picked) {
      const others = before.questions.filter(({ field }) => field !== picked.id);
      stages.push({
        definition: picked.definition,
        questions: [...others, ...picked.questions],
        column: picked,
      });
    }
    const now = stages.at(-1)!;
    setColumn(now.column);
    onChange(now.definition, { snapshot, questions: now.questions });
  }

  const picker = usePicker(tabId, handle, onDone);
  const { send } = picker;
  const addLink = (): void =>
    send({ type: 'click', node: column!.pick.examples[0]!, as: 'column', attribute: 'href' });
  return (
    <PickingCard
      picker={picker}
      title={column ? titleOf(column) : 'Click a value in the page'}
      actions={
        <>
          <Button small icon="undo" disabled={!column} onClick={() => send({ type: 'undo' })}>
            Undo
          </Button>
          {column?.hasLink && (
            <Button small onClick={addLink}>
              Add its link
            </Button>
          )}
          <Button small class="grow" kind="primary" onClick={() => send({ type: 'leave' })}>
            Done
          </Button>
        </>
      }
    >
      {!column &&
        (pageLevel
          ? 'It will be read from the page of every row.'
          : 'One is enough: the rest of its column is found.')}
      {!column && ' To take only a part, drag across those words.'}
      {column &&
        (column.matchCount > 1
          ? 'Click another value for the next column, a missed one to add it, or a green one to leave it out.'
          : 'Click another value for the next column.')}
      {column?.positional && ' Only its place marks this value, so look at it again after a redesign.'}
    </PickingCard>
  );
}
