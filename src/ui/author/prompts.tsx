// What the page asks of an author: which of two readings is meant, and whether to take what else it offers.
import type { ComponentChildren, VNode } from 'preact';
import type { FactpinDefinition } from '../../engine/formats/factpin/schema.ts';
import { answerQuestion } from '../../engine/infer/answer.ts';
import type { Question } from '../../engine/infer/columns/column-types.ts';
import { ask } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { useLoaded } from '../kit/hooks.ts';
import { Icon, type IconName } from '../kit/icon.tsx';
import { isOpen, textOf } from './edits.ts';
import { LeftOut } from './left-out.tsx';

interface Props {
  definition: FactpinDefinition;
  questions: Question[];
  snapshot: string | undefined;
  onChange: (definition: FactpinDefinition) => void;
}

/** Writes one interpretation of a value in an unambiguous form. */
function spelledOut({ type }: Question, value: string): string {
  if (!type.startsWith('date')) return value.includes('.') ? value.replace(/(\.\d\d*?)0+$/, '$1') : value;
  const day = new Date(value.slice(0, 10)).toLocaleDateString([], { dateStyle: 'long', timeZone: 'UTC' });
  return `${day} ${value.slice(11, 16)}`.trim();
}

export function Offer(props: {
  /** `warn` where the rows in view are not all. */
  tone: 'info' | 'warn';
  icon?: IconName;
  action: string;
  onTake: () => void;
  children: ComponentChildren;
}): VNode {
  return (
    <p class="offer line small" data-tone={props.tone}>
      <Icon name={props.icon ?? (props.tone === 'warn' ? 'alert' : 'check')} />
      <span class="grow">{props.children}</span>
      <Button small onClick={props.onTake}>
        {props.action}
      </Button>
    </p>
  );
}

export function Prompts({ definition, questions, snapshot, onChange }: Props): VNode {
  const text = textOf(definition);
  const { value } = useLoaded(
    async () => (snapshot ? { text, ...(await ask('findOffers', { text, snapshot })) } : undefined),
    [text, snapshot],
  );
  const { paging, expectedCount, count, total, signed } = value ?? {};
  // An offer for the text before the last edit stays in view, but would undo that edit.
  const take = (change: Partial<FactpinDefinition>) => (): void => {
    if (value?.text === text) onChange({ ...definition, ...change });
  };
  const share = count && `This is ${count.shown.toLocaleString()} of ${count.printed} rows.`;
  const [question, ...later] = questions.filter((each) => isOpen(definition, each));
  return (
    <>
      {question && (
        <div
          class="question stack"
          data-tone="warn"
          role="group"
          aria-label={`How to read ${question.field}`}
        >
          <p>
            In <strong>{question.field}</strong>, what does <strong>{question.example}</strong> mean?
            {later.length > 0 && <span class="small"> ({later.length} more to come)</span>}
          </p>
          <div class="line">
            {question.readings.map((reading) => (
              <Button small onClick={() => onChange(answerQuestion(definition, question, reading))}>
                {spelledOut(question, reading.value)}
              </Button>
            ))}
            <Button small kind="quiet" onClick={() => onChange(answerQuestion(definition, question))}>
              Keep as text
            </Button>
          </div>
        </div>
      )}
      {paging && (
        <Offer
          tone="warn"
          action="Add the other pages"
          onTake={take({ paging, ...(expectedCount && { expectedCount }) })}
        >
          {count ? share : 'The list has more pages.'}
        </Offer>
      )}
      {expectedCount && count && !paging && (
        <Offer tone="info" action="Check the count" onTake={take({ expectedCount })}>
          {share}
        </Offer>
      )}
      {signed && (
        <Offer tone="info" action="Make one amount" onTake={take(signed.definition)}>
          <strong>{signed.credit}</strong> and <strong>{signed.debit}</strong> can be one column, with{' '}
          {signed.debit} negative.
        </Offer>
      )}
      {total && (
        <Offer tone="info" action="Check the total" onTake={take(total.definition)}>
          <strong>{total.column}</strong> adds up to the page’s {total.printed}.
        </Offer>
      )}
      {snapshot && <LeftOut definition={definition} snapshot={snapshot} onChange={onChange} />}
    </>
  );
}
