// A site that a function serves, and a tab that follows its links and sends its forms.
import { firstShown } from '../../select/css.ts';
import { attributeOf, closest, type ElementNode } from '../../tree/tree.ts';
import type { LoadedPage, Tab } from '../host.ts';
import { answer, Rig, SITE } from '../testing.ts';

/** Gives a page, or a status. `form` is there for a POST. */
export type Server = (url: URL, form?: URLSearchParams) => string | number;

export const menu = (name: string, options: string[], chosen?: string) =>
  `<select name="${name}" id="${name}">${options.map((each) => `<option ${each === chosen ? 'selected' : ''}>${each}</option>`).join('')}</select>`;

function formTab(rig: Rig, serve: Server, isUsers: boolean): Tab {
  let [url, status, loads] = [SITE, 200, 0];
  let page: LoadedPage;
  const typed = new Map<string, string>();
  const go = async (to: string, form?: URLSearchParams) => {
    url = new URL(to, url).href;
    rig.log.push(`${form ? 'post' : 'open'} ${url.replace(SITE, '')}`);
    const served = serve(new URL(url), form);
    status = typeof served === 'number' ? served : 200;
    const bytes = new TextEncoder().encode(`<html><body>${served}</body></html>`);
    page = await rig.host.openDocument({ url, bytes, mimeType: 'text/html; charset=utf-8' });
    typed.clear();
    loads++;
  };
  const click = (element: ElementNode) => {
    const form = closest(element, ({ name }) => name === 'form');
    if (!form) return go(attributeOf(element, 'href')!);
    const fields = new URLSearchParams();
    for (const [position, value] of page.tree.values) {
      const name = attributeOf(page.tree.nodes[position] as ElementNode, 'name')!;
      fields.set(name, typed.get(name) ?? value);
    }
    return attributeOf(form, 'method') === 'post' ? go(url.replace(/\?.*/, ''), fields) : go(`?${fields}`);
  };
  return {
    waitMs: 0,
    isUsers,
    async step(step) {
      if (step.type === 'load') await go(step.url);
      if (step.type === 'click') await click(page.tree.nodes[step.target] as ElementNode);
      for (const action of step.type === 'act' ? step.actions : []) {
        const element = firstShown(page.tree, action.selector!)!;
        const { value, text, date } = action as Record<string, string>;
        if (action.type !== 'click') typed.set(attributeOf(element, 'name')!, (value ?? text ?? date)!);
        if (action.type === 'click' || (action.type === 'type' && action.enter)) await click(element);
      }
      return { url, status, page, state: 'settled', documentId: String(loads) };
    },
    close: async () => {},
  };
}

export class ServedRig extends Rig {
  constructor(
    body: unknown,
    private readonly serve: Server,
    hasBrowser = true,
  ) {
    super(body, {}, (rig) => ({
      async fetch(url) {
        rig.log.push(url.replace(SITE, ''));
        const served = serve(new URL(url));
        return typeof served === 'number'
          ? answer(served)
          : answer(200, { contentType: 'text/html; charset=utf-8' }, `<html><body>${served}</body></html>`);
      },
      openTab: hasBrowser ? async () => formTab(rig, serve, false) : undefined,
    }));
  }

  async usersTab(url: string) {
    const tab = formTab(this, this.serve, true);
    await tab.step({ type: 'load', url });
    return tab;
  }
}
