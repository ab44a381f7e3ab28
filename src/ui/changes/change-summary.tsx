import type { VNode } from 'preact';
import type { ListedChange } from '../../engine/diff/list.ts';
import { counted } from '../kit/wording.ts';
import { KINDS, nameOf, valueInWords } from './wording.ts';
import './changes.css';

const SHOWN_FIELDS = 3;
const SHOWN_CHARACTERS = 120;

const short = (text: string): string =>
  text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text;

/** One record of a comparison in a few lines. It may stand inside a button. */
export function ChangeSummary({ change }: { change: ListedChange }): VNode {
  const { word, tone } = KINDS[change.kind];
  const name = nameOf(change);
  const differing = change.fields.filter(({ before, after }) => before && after);
  const values = change.fields.flatMap(({ before, after }) => {
    const state = after ?? before;
    return state?.value ? valueInWords(state) : [];
  });
  return (
    <span class="change-summary">
      <span class="line">
        <strong class="grow clipped">
          <bdi>{short(name)}</bdi>
        </strong>{' '}
        <span class="tag" data-tone={tone}>
          {word}
        </span>{' '}
      </span>
      {differing.slice(0, SHOWN_FIELDS).map(({ field, before, after }) => (
        <span class="small">
          <span class="muted">{field}</span> <bdi class="before">{short(valueInWords(before!))}</bdi>{' '}
          <span aria-hidden>→</span>
          <span class="unseen">became</span>{' '}
          <bdi class="after">{change.kind === 'notSeen' ? 'not read' : short(valueInWords(after!))}</bdi>{' '}
        </span>
      ))}
      {differing.length > SHOWN_FIELDS && (
        <span class="muted small">And {counted(differing.length - SHOWN_FIELDS, 'more field')}</span>
      )}
      {!differing.length && (
        <span class="muted small clipped">{short(values.filter((value) => value !== name).join(' · '))}</span>
      )}
    </span>
  );
}
