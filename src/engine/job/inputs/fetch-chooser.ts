// Makes an input's choices without a browser: it follows plain links, and sends forms that go by GET.
import { linkTarget } from '../../addresses.ts';
import type { Page } from '../../plan/page.ts';
import { columnOf, isByAddress, type Level } from '../../run/for-each.ts';
import { firstShown } from '../../select/css.ts';
import { targetUrl } from '../../signs/controls.ts';
import { attributeOf, closest, textContent, type ElementNode } from '../../tree/tree.ts';
import { needsBrowser, type Setback } from '../requests/retry.ts';
import { countOf, isView, type JobContext, type Loaded, type View } from '../tab/view.ts';
import { elementsIn, isOnPage, menuOf, optionsOf, shownLabel, valueOf } from './choices.ts';
import { contradiction, listingOf, missing, sameRowsDoubt, showsSameList } from './proof.ts';

function sentValues({ tree }: Page, field: ElementNode): string[] {
  const type = attributeOf(field, 'type')?.toLowerCase() ?? '';
  if (field.name === 'select')
    return optionsOf(tree, field).flatMap(({ element, isChosen }) => (isChosen ? valueOf(element) : []));
  if (field.name === 'textarea') return [textContent(field)];
  if (field.name !== 'input' || /^(submit|image|button|reset|file|password)$/.test(type)) return [];
  if (!/^(checkbox|radio)$/.test(type))
    return [tree.values.get(field.index) ?? attributeOf(field, 'value') ?? ''];
  return tree.values.get(field.index) === 'true' ? [attributeOf(field, 'value') ?? 'on'] : [];
}

/** Where a browser would go if `control` had the value and its form were sent, unless that takes more than an address. */
function formAddress(page: Page, control: ElementNode, value: string, submit?: string): string | undefined {
  const form = closest(control, ({ name }) => name === 'form');
  const name = attributeOf(control, 'name');
  const button = submit === undefined ? undefined : firstShown(page.tree, submit);
  if (!form || !name) return undefined;
  const setting = (key: string): string | undefined =>
    (button && attributeOf(button, `form${key}`)) ?? attributeOf(form, key);
  const action = linkTarget(setting('action') || page.url, page.baseUrlAt(form));
  if (!action || (setting('method') || 'get').toLowerCase() !== 'get') return undefined;
  const query = new URLSearchParams();
  for (const field of elementsIn(page.tree, form)) {
    const key = attributeOf(field, 'name');
    if (!key || attributeOf(field, 'disabled') !== undefined || (key === name && field !== control)) continue;
    const values =
      field === control
        ? [value]
        : field === button
          ? [attributeOf(field, 'value') ?? '']
          : sentValues(page, field);
    for (const each of values) query.append(key, each);
  }
  return Object.assign(new URL(action), { search: query.toString() }).href;
}

/** `null` where the page shows the choice already, and has no way to make it again. */
function addressOfChoice(page: Page, level: Level, label: string): string | null | Setback {
  const scripted = { fault: needsBrowser(`Choosing the ${columnOf(level)} needs`) };
  if (level.type === 'view')
    return level.views.find((view) => view.label === label)!.actions?.length ? scripted : null;
  if (level.type === 'term') {
    const box = firstShown(page.tree, level.selector!);
    return (box && formAddress(page, box, label, level.submit)) ?? scripted;
  }
  const menu = isOnPage(level) ? menuOf(page.tree, level) : undefined;
  const choice = menu?.choices.find((each) => each.label === label);
  if (!choice || !isOnPage(level)) return missing(level, `"${label}"`);
  if (choice.isText) return null;
  const { element } = choice;
  const field =
    menu!.control?.name === 'select' ? menu!.control : element.name === 'input' ? element : undefined;
  const link =
    element.name === 'a' ? element : elementsIn(page.tree, element).find(({ name }) => name === 'a');
  return (
    (field ? formAddress(page, field, valueOf(element), level.submit) : link && targetUrl(page, link)) ??
    scripted
  );
}

export class FetchChooser {
  /** The pages on the way to the last input: its start page, and then one for each level. */
  #way: { key: string; view: View }[] = [];

  constructor(private readonly context: JobContext) {}

  /** The first page of the input in hand, or the options of its next level. */
  async open(fetch: (url: string) => Promise<View | Setback>): Promise<Loaded> {
    const { plan, inputs } = this.context;
    const { labels, url } = inputs.current;
    const keys = [url, ...labels];
    // The input's own page is always fetched anew.
    const kept = keys.findIndex((key, at) => key !== this.#way[at]?.key || at === plan.levels.length);
    if (kept >= 0) this.#way.length = kept;
    for (let at = this.#way.length; at < keys.length; at++) {
      const [before, level, key] = [this.#way[at - 1]?.view, plan.levels[at - 1], keys[at]!];
      const address = !level
        ? url
        : isByAddress(level)
          ? null
          : addressOfChoice(before!.source!.page, level, key);
      const view = typeof address === 'string' ? await fetch(address) : (address ?? before!);
      if (!isView(view)) return view;
      this.#way.push({ key, view });
    }
    const { view } = this.#way[labels.length]!;
    const next = plan.levels[labels.length];
    if (!next) return this.#prove(view, this.#way[labels.length - 1]!.view);
    const wrong = contradiction(this.context, view);
    if (wrong) return { fault: wrong };
    if (!isOnPage(next)) throw new Error('Only a menu is listed from its page.');
    const menu = menuOf(view.source!.page.tree, next);
    // Scripts may be what draws the menu, or its options.
    if (!menu?.choices.length)
      return { fault: needsBrowser(`The page has no options for "${next.column}". It may need`) };
    // Before a run begins on choices that it cannot make.
    const listing = listingOf(this.context, next, menu);
    const first =
      'choices' in listing &&
      addressOfChoice(view.source!.page, next, menu.choices.findLast((each) => !each.isPlaceholder)!.label);
    return first && typeof first === 'object' ? first : listing;
  }

  #prove(view: View, before: View): Loaded {
    const { plan, inputs } = this.context;
    const [level, label] = [plan.levels.at(-1)!, inputs.current.labels.at(-1)!];
    const was = shownLabel(before.source!.page.tree, level);
    const isOld =
      was !== undefined && was !== label && !view.result.empty && showsSameList(view.result, before.result);
    const wrong = contradiction(
      this.context,
      view,
      isOld || !!inputs.twinOf(view.result.digest, countOf(view.result)),
    );
    if (wrong)
      return {
        fault: { ...wrong, message: `${wrong.message} If a script makes it, run this with --headless.` },
      };
    const isEchoed = shownLabel(view.source!.page.tree, level) === label;
    const mayBeDefault = !inputs.current.offered.at(-1)!.includes(was!);
    const issue =
      isOld && !mayBeDefault && !(isEchoed && level.type !== 'option')
        ? sameRowsDoubt(`"${was}"`)
        : undefined;
    return { ...view, movedTo: view.result.batch.url, issue };
  }
}
