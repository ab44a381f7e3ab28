// The button that sends what was chosen in a menu or typed in a box.
import { elementsIn } from '../../job/inputs/choices.ts';
import { anyOf, pattern, word } from '../../signs/patterns.ts';
import { attributeOf, closest, isHidden, type ElementNode } from '../../tree/tree.ts';
import type { PageIndex } from '../page-index/page-index.ts';
import { controlSelector } from '../selectors/control.ts';

export interface SubmitButton {
  selector: string;
  words: string;
  /** Its words say that it brings a list. */
  showsRows: boolean;
  /** It does so by a form that sends a GET, and so changes nothing on the site. */
  isHarmless: boolean;
}

const SHOWS = pattern(
  word(
    anyOf(`go ok show view display filter\\p{L}* search find apply refresh load list (?:an)?zeigen suchen? los anwenden aktualisieren
    afficher voir filtr\\p{L}* (?:re)?chercher appliquer ver mostrar? buscar? consultar aplicar pesquisar cerca visualizza applica
    toon tonen zoek(?:en)? toepassen visa vis s[öø]k søg hae näytä pokaż szukaj zobrazit hledat ara göster показать найти поиск`),
  ) + '|表示|検索|查询|搜索|筛选|조회|검색',
);
/** Without a form, a button belongs to a field if they share an element this many levels up. */
const MAX_LEVELS = 3;

const kindOf = (element: ElementNode): string =>
  element.name === 'button'
    ? (attributeOf(element, 'type') ?? 'submit')
    : element.name === 'input'
      ? (attributeOf(element, 'type') ?? '')
      : '';

export function submitButtonOf(pageIndex: PageIndex, control: ElementNode): SubmitButton | undefined {
  const sendsItself = ['onchange', 'onclick'].some((name) => attributeOf(control, name) !== undefined);
  if (!/^(select|input|label)$/.test(control.name) || sendsItself) return undefined;
  const wordsOf = (button: ElementNode): string =>
    [button.name === 'input' ? 'value' : undefined, 'aria-label', 'title', 'alt']
      .map((name) => pageIndex.read(button, name))
      .find(Boolean) ?? '';
  const buttonsIn = (around: ElementNode): ElementNode[] =>
    elementsIn(pageIndex.tree, around).filter(
      (each) => each.index > control.index && /^(submit|image|button)$/.test(kindOf(each)) && !isHidden(each),
    );
  const form = closest(control, ({ name }) => name === 'form');
  let near = control;
  for (let level = 0; level < MAX_LEVELS && near.parent && near !== form; level++) near = near.parent;
  const button =
    buttonsIn(near).find((each) => SHOWS.test(wordsOf(each))) ??
    (form && buttonsIn(form).find((each) => kindOf(each) !== 'button'));
  if (!button) return undefined;
  const words = wordsOf(button).slice(0, 40);
  const method = attributeOf(button, 'formmethod') ?? (form && attributeOf(form, 'method'));
  // A form that names neither a method nor an address is sent by a script, in whatever way.
  const isGet =
    !!form &&
    kindOf(button) !== 'button' &&
    (method ? /^get$/i.test(method) : attributeOf(form, 'action') !== undefined);
  const showsRows =
    SHOWS.test(words) ||
    (isGet && (!/\p{L}/u.test(words) || /^(submit|send|absenden|valider|envoyer|enviar|invia)/i.test(words)));
  return {
    selector: controlSelector(pageIndex.tree, button.index),
    words,
    showsRows,
    isHarmless: isGet && showsRows,
  };
}
