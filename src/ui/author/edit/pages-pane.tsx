import type { ComponentChildren, VNode } from 'preact';
import browser from 'webextension-polyfill';
import type { FactpinDefinition } from '../../../engine/formats/factpin/schema.ts';
import type { ControlPurpose } from '../../../engine/infer/pick/pick-control.ts';
import type { Batch } from '../../../engine/plan/batch.ts';
import { sitePatternOf } from '../../../protocol/site.ts';
import { Button } from '../../kit/button.tsx';
import { useTask } from '../../kit/hooks.ts';
import { Menu } from '../../kit/menu.tsx';
import { Failed } from '../../kit/notice.tsx';
import { counted } from '../../kit/wording.ts';
import { withDetails } from '../edits.ts';
import { TextField } from '../form.tsx';
import { describeStep } from '../wording.ts';
import { useInputFacts } from '../inputs/facts.ts';
import { DateMenu } from '../inputs/date-menu.tsx';
import { AddLevel, Levels } from '../inputs/levels.tsx';

export type Picking = { of: 'columns' | ControlPurpose } | { of: 'details'; field: string; url: string };

interface Props {
  definition: FactpinDefinition;
  batch: Batch | undefined;
  snapshot: string | undefined;
  onChange: (definition: FactpinDefinition) => void;
  /** Absent while the definition's page is not open. */
  onPick: ((picking: Picking) => void) | undefined;
}

const PAGING_NAMES = {
  next: 'By its Next button',
  more: 'By its button for more rows',
  scroll: 'By scrolling',
  parameter: 'By the page number in the address',
  none: 'Only the open page is wanted',
};

function Part({
  title,
  action,
  children,
}: {
  title: string;
  action?: ComponentChildren;
  children: ComponentChildren;
}): VNode {
  return (
    <div class="part">
      <div class="line">
        <h3 class="grow">{title}</h3>
        {action}
      </div>
      {children}
    </div>
  );
}

function Entry({
  text,
  onRemove,
  children,
}: {
  text: string;
  onRemove: () => void;
  children?: ComponentChildren;
}): VNode {
  return (
    <p class="line entry small">
      <span class="grow clipped" title={text}>
        {text}
      </span>
      {children}
      <Button small kind="quiet" icon="close" label={`Remove: ${text}`} onClick={onRemove} />
    </p>
  );
}

const Hint = ({ children }: { children: string }): VNode => <p class="muted small">{children}</p>;

/** All of a definition but its columns: its name, its pages, and the way to and through them. */
export function PagesPane({ definition, batch, snapshot, onChange, onPick }: Props): VNode {
  const { name = '', match, actions = [], paging, expectedCount, totals = [] } = definition;
  const urls = match?.urls ?? [];
  const [record] = definition.records ?? [];
  const task = useTask();
  const facts = useInputFacts(definition, snapshot);
  const set = (change: Partial<FactpinDefinition>): void => onChange({ ...definition, ...change });
  const without = <T,>(list: T[], at: number): T[] | undefined =>
    list.length > 1 ? list.toSpliced(at, 1) : undefined;
  const pickButton = (label: string, of: ControlPurpose): VNode => (
    <Button small icon="pointer" disabled={!onPick} onClick={() => onPick!({ of })}>
      {label}
    </Button>
  );

  function setAddress(at: number, text: string): string | void {
    const address = text.trim();
    if (address && !/^(\*$|[^:/]+:\/\/)/.test(address)) return 'Start it like https://example.com/.';
    set({ match: { ...match, urls: urls.toSpliced(at, 1, ...(address ? [address] : [])) } });
  }

  const links = (record?.fields ?? []).flatMap(({ id, type, attribute, cardinality }) => {
    const isLink = cardinality !== 'list' && (attribute ? attribute === 'href' : type === 'url');
    const url =
      isLink && batch?.facts.find(({ field, value }) => field === id && /^https?:/.test(value))?.value;
    return url && (record!.follow?.field ?? id) === id ? { field: id, url } : [];
  });

  async function openLink({ field, url }: { field: string; url: string }): Promise<void> {
    // The toolbar button's access ends where the tab leaves its origin.
    const isElsewhere = new URL(url).origin !== new URL(batch!.url).origin;
    if (
      isElsewhere &&
      !(await browser.permissions.request({ origins: [url, batch!.url].map(sitePatternOf) }))
    )
      throw new Error('These links lead to another site, which Factpin must be allowed to read.');
    onPick!({ of: 'details', field, url });
  }

  const linkButton = { small: true, icon: 'pointer', disabled: !onPick || !links.length } as const;
  return (
    <>
      <div class="line">
        <TextField
          label="Name"
          value={name}
          onCommit={(text) => (text.trim() ? set({ name: text.trim() }) : 'A definition needs a name.')}
        />
      </div>
      {[...urls, ''].map((url, at) => (
        <div class="line" key={`${at} ${url}`}>
          <TextField
            label={at ? 'And on' : 'Offer it on (* is any text)'}
            value={url}
            placeholder={at ? 'Another address' : 'Any page'}
            onCommit={(text) => setAddress(at, text)}
          />
        </div>
      ))}
      <Failed title="That did not work" error={task.error} onDismiss={task.dismiss} />
      <Part title="Steps to take first" action={pickButton('Add a step', 'step')}>
        {actions.map((step, at) => (
          <Entry text={describeStep(step)} onRemove={() => set({ actions: without(actions, at) })}>
            <DateMenu step={step} onChange={(dated) => set({ actions: actions.with(at, dated) })} />
          </Entry>
        ))}
        {!actions.length && <Hint>For a button such as “Show all” that must be clicked before reading.</Hint>}
      </Part>
      <Part
        title="For each"
        action={
          <AddLevel
            small
            {...{ definition, facts, onChange }}
            onPick={onPick && (() => onPick({ of: 'each' }))}
          />
        }
      >
        <Levels {...{ definition, facts, onChange }} />
        {!definition.forEach && (
          <Hint>Read the list once for each year, account, address or search term.</Hint>
        )}
      </Part>
      {record && (
        <>
          <Part
            title="Further pages"
            action={
              <Menu
                small
                icon="pointer"
                disabled={!onPick}
                items={[
                  { label: 'Pick the Next button', choose: () => onPick!({ of: 'next' }) },
                  { label: 'Pick a “Load more” button', choose: () => onPick!({ of: 'more' }) },
                  { label: 'Rows come by scrolling', choose: () => set({ paging: { type: 'scroll' } }) },
                ]}
              >
                Choose how
              </Menu>
            }
          >
            {paging ? (
              <Entry text={PAGING_NAMES[paging.type]} onRemove={() => set({ paging: undefined })} />
            ) : (
              <Hint>Only the open page is read.</Hint>
            )}
          </Part>
          <Part
            title="Linked pages"
            action={
              links.length > 1 ? (
                <Menu
                  {...linkButton}
                  items={links.map((link) => ({
                    label: link.field,
                    choose: () => task.start(() => openLink(link)),
                  }))}
                >
                  Open each link
                </Menu>
              ) : (
                <Button {...linkButton} onClick={() => task.start(() => openLink(links[0]!))}>
                  Open each link
                </Button>
              )
            }
          >
            {record.follow ? (
              <Entry
                text={`${counted(record.follow.fields?.length ?? 0, 'column')} from behind “${record.follow.field}”`}
                onRemove={() => onChange(withDetails(definition, '', []))}
              />
            ) : (
              <Hint>
                {links.length
                  ? 'Add values from the page that each row links to.'
                  : 'This needs a column of links.'}
              </Hint>
            )}
          </Part>
          <Part title="Checks" action={pickButton('Pick the count', 'count')}>
            {expectedCount && (
              <Entry
                text="As many rows as the page counts"
                onRemove={() => set({ expectedCount: undefined })}
              />
            )}
            {totals.map(({ sum, equals }, at) => (
              <Entry
                text={`“${sum}” adds up to “${equals}”`}
                onRemove={() => set({ totals: without(totals, at) })}
              />
            ))}
            {!expectedCount && !totals.length && (
              <Hint>With the page’s own count, a missing row is noticed.</Hint>
            )}
          </Part>
        </>
      )}
    </>
  );
}
