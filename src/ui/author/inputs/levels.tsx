// The levels of `forEach`, each as a card, and the menu that adds one.
import type { VNode } from 'preact';
import type { FactpinDefinition } from '../../../engine/formats/factpin/schema.ts';
import type { PageLevel } from '../../../engine/job/inputs/choices.ts';
import { columnOf, givesAddresses, MAX_LEVELS, wantedOf, type Level } from '../../../engine/run/for-each.ts';
import { Button } from '../../kit/button.tsx';
import { Menu, type MenuItem } from '../../kit/menu.tsx';
import { counted } from '../../kit/wording.ts';
import { withLevel } from '../edits.ts';
import { Check } from '../form.tsx';
import { asksAboutButton, countOf, NOT_PRESSED, type Facts } from './facts.ts';
import { ListField } from './list-field.tsx';
import './inputs.css';

interface Props {
  definition: FactpinDefinition;
  facts: Facts;
  onChange: (definition: FactpinDefinition) => void;
}

interface LevelProps<Kind = Level> {
  level: Kind;
  facts: Facts;
  onChange: (level: Level) => void;
}

/** With more options than this, it is quicker to tick the few than to untick the many. */
const MANY_OPTIONS = 6;

function Options({ level, facts, onChange }: LevelProps<PageLevel>): VNode | null {
  const known = facts.of(level);
  if (!known) return null;
  const { labels } = known;
  if (!labels?.length)
    return (
      <p class="muted small">
        {labels ? 'Its options are read when the run opens it.' : 'This page does not show it now.'}
      </p>
    );
  const ticked = wantedOf(level, labels);
  function set(wanted: string[], takesNew: boolean): void {
    const except = labels!.filter((label) => !wanted.includes(label));
    const chosen = takesNew
      ? { only: undefined, except: except.length ? except : undefined }
      : { only: wanted, except: undefined };
    onChange({ ...level, ...chosen });
  }
  const tick = (label: string, isOn: boolean): void =>
    set(
      labels.filter((each) => (each === label ? isOn : ticked.includes(each))),
      !level.only,
    );
  const isAll = ticked.length === labels.length;
  return (
    <>
      <fieldset class="ticks options" aria-label={level.column}>
        {labels.map((label) => (
          <Check
            key={label}
            checked={ticked.includes(label)}
            disabled={ticked.length === 1 && ticked[0] === label}
            onChange={(isOn) => tick(label, isOn)}
          >
            {label}
          </Check>
        ))}
      </fieldset>
      <div class="line small">
        <span class="grow">
          <Check
            checked={!level.only}
            disabled={!ticked.length}
            onChange={(takesNew) => set(ticked, takesNew)}
          >
            And any that the site adds
          </Check>
        </span>
        {labels.length > MANY_OPTIONS && (
          <button type="button" class="link" onClick={() => set(isAll ? labels.slice(0, 1) : labels, !isAll)}>
            {isAll ? 'Only the first' : 'Tick all'}
          </button>
        )}
      </div>
    </>
  );
}

/** A button that is not known to be harmless may pay a bill, so it is pressed only once the user has said so. */
function ButtonLine({ level, facts, onChange }: LevelProps): VNode | null {
  const button = facts.of(level)?.button;
  if (!button || level.type === 'address' || level.type === 'view') return null;
  const name = button.words ? `“${button.words}”` : 'its button';
  const answer = (isPressed: boolean): void => {
    const answered = {
      submit: isPressed ? button.selector : undefined,
      $comment: isPressed ? undefined : NOT_PRESSED,
    };
    onChange({ ...level, ...answered });
  };
  if (!asksAboutButton(level, facts))
    return (
      <div class="small">
        <Check checked={!!level.submit} onChange={answer}>
          Press {name} each time
        </Check>
      </div>
    );
  return (
    <div
      class="question stack small"
      data-tone="warn"
      role="group"
      aria-label={`The button of ${level.column}`}
    >
      <p>
        Press <strong>{name}</strong> each time? It may send data to the site, so allow it only if all it does
        is show rows.
      </p>
      <div class="line">
        <Button small onClick={() => answer(true)}>
          Press it
        </Button>
        <Button small kind="quiet" onClick={() => answer(false)}>
          It is not needed
        </Button>
      </div>
    </div>
  );
}

export function Levels({ definition, facts, onChange }: Props): VNode {
  const { forEach: levels = [] } = definition;
  const set = (forEach: Level[]): void =>
    onChange({ ...definition, forEach: forEach.length ? forEach : undefined });
  const card = (level: Level, at: number): VNode => {
    const common = { facts, onChange: (changed: Level) => set(levels.with(at, changed)) };
    const [name, count, outer] = [columnOf(level), countOf(level, facts), levels[at - 1]];
    return (
      <section key={name} class="level stack" aria-label={`For each ${name}`}>
        <div class="line">
          <p class="grow clipped">
            <span class="muted">{outer ? 'Within that, each' : 'Each'}</span> <strong>{name}</strong>
          </p>
          {!!count && <span class="muted small">{count.toLocaleString()}</span>}
          {outer && !givesAddresses(outer) && (
            <Button
              small
              kind="quiet"
              icon="down"
              class="upwards"
              label={`Choose ${name} before ${columnOf(outer)}`}
              onClick={() => set(levels.toSpliced(at - 1, 2, level, outer))}
            />
          )}
          <Button
            small
            kind="quiet"
            icon="close"
            label={`Remove ${name}`}
            onClick={() => set(levels.toSpliced(at, 1))}
          />
        </div>
        {(level.type === 'option' || level.type === 'link') && <Options level={level} {...common} />}
        {(level.type === 'address' || level.type === 'term') && (
          <ListField level={level} onChange={common.onChange} />
        )}
        {level.type === 'view' && (
          <p class="muted small">{level.views.map(({ label }) => label).join(' · ')}</p>
        )}
        <ButtonLine level={level} {...common} />
      </section>
    );
  };
  return <>{levels.map(card)}</>;
}

/** The ways to add a level. `onPick` is absent while the definition's page is not open. */
export function waysToAdd(
  { definition, facts, onChange }: Props,
  onPick: (() => void) | undefined,
): MenuItem[] {
  const { forEach: levels = [] } = definition;
  // Recorded views without a column cannot nest.
  if (levels.length >= MAX_LEVELS || levels.some(({ column }) => !column)) return [];
  const add = (level: Level) => (): void => onChange(withLevel(definition, level));
  const ways: (MenuItem | false | undefined)[] = [
    ...facts.offers.map(({ level, subject, count }) => ({
      label: `Each ${subject}`,
      hint: `${counted(count, subject)} on this page`,
      choose: add(level),
    })),
    onPick && { label: 'A menu, tabs or links', hint: 'click it in the page', choose: onPick },
    onPick &&
      !levels.some(({ type }) => type === 'term') && {
        label: 'Search terms',
        hint: 'click the search box',
        choose: onPick,
      },
    !levels.some(givesAddresses) && {
      label: 'Addresses',
      hint: 'pasted, or from a file',
      choose: add({ type: 'address', column: 'Address' }),
    },
  ];
  return ways.filter((way) => !!way);
}

export function AddLevel({
  onPick,
  small,
  ...props
}: Props & { onPick: (() => void) | undefined; small?: boolean }): VNode {
  const items = waysToAdd(props, onPick);
  return (
    <Menu small={small} icon="filter" disabled={!items.length} items={items}>
      Add inputs
    </Menu>
  );
}
