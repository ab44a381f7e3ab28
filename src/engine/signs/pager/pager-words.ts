// What the controls of a pager say: in words, arrows, icons and class names.
import { anyOf, pattern, type Pattern } from '../patterns.ts';

export type Direction = 'next' | 'previous' | 'first' | 'last' | 'more';

export interface Meaning {
  direction: Direction;
  /**
   * `page` speaks of pages or rows, as "Next page" does. `word` is a bare "Next", and `name` a class name, which
   * other things have too. `arrow` and `double` (») mean something only in a pager.
   */
  by: 'page' | 'word' | 'name' | 'arrow' | 'double';
  /** "Older" leads on and "Newer" back, however the pages are numbered. */
  isByAge?: boolean;
}

export const PAGE = anyOf(`pages? pg seiten? p[áàa]gin[ae]s? p[áa]g pagina's sid[ae]n? sivu(?:lle)? stron[aęy]
  str[áa]n(?:k?[auy]|ica) oldal sayfa halaman trang страниц[аеуы] стр сторінк[аиу] σελίδα صفحة الصفحة עמוד דף
  ページ [页頁] 페이지 หน้า`);

/** The nouns that stand for the rows of any list. */
export const ROWS =
  anyOf(`results? items? entries entry records? rows? matches hits ergebnis(?:sen?)? suchergebnisse
  treffern? eintr[aä]g(?:en?)? datensätzen? zeilen elemente résultats? éléments? lignes enregistrements resultados?
  registros? elementos? itens risultat[io] element[io] resultaten resultat(?:er)? träffar treff tulosta wynik\\p{L}*
  výsledk\\p{L}* találat sonuç kayıt результат\\p{L}* запис\\p{L}*`);

const WORDS: Record<Exclude<Direction, 'more'> | 'older' | 'newer', string> = {
  next: `next forward nächste[nrs]? naechste weiter vor vorwärts suivante?s? suiv siguientes? sig próxim[ao]s?
    proxim[ao] seguinte successiv[aoie] succ avanti prossim[ao] següent volgende nästa neste næste næsta seuraava(?:lle)?
    następn[aey] dalej další ďalšia következő următoarea următor(?:ul)? înainte sljedeća naslednja sonraki ileri далее
    дальше следующ(?:ая|ие|ий|ую) след впер[её]д наступна далі следваща επόμεν[ηο] berikutnya selanjutnya tiếp(?:_theo)?
    sau التالي(?:ة)? הבא بعدی अगला ถัดไป 下一? 后一? 次 다음`,
  previous: `prev(?:ious)? back vorherige[nrs]? vorige zurück précédente?s? préc anterior(?:es)? precedent[ei] prec
    indietro föregående forrige edellinen poprzedni[ae]? wstecz předchozí predchádzajúca előző anterioară înapoi
    prethodna önceki geri назад предыдущ(?:ая|ие|ий|ую) пред попередня предишна προηγούμεν[ηο] sebelumnya trước
    السابق(?:ة)? הקודם قبلی पिछला ก่อนหน้า 上一? 前一? 이전`,
  first: `first start begin(?:ning)? erste[nr]? anfang premi(?:er|ère) début primer[ao]? primeir[ao] prim[ao] eerste
    första første ensimmäinen pierwsza první első ilk первая начало перша πρώτη pertama 首 第一 最初 先頭 처음`,
  last: `last end letzte[nr]? ende derni(?:er|ère) fin [úu]ltim[ao] laatste sista siste sidste viimeinen ostatnia
    poslední utolsó son последняя конец остання τελευταία terakhir 末 尾 最后一? 最後 마지막`,
  older: `older earlier ältere (?:plus_)?anciens (?:más_)?antigu[ao]s (?:mais_)?antig[ao]s meno_recenti oudere äldre eldre
    ældre starsze starší старые 古い 過去`,
  newer: `newer neuere (?:plus_)?récents (?:más_)?recientes (?:mais_)?recentes più_recenti nieuwere nyare nyere nowsze
    novější 新しい`,
};
const POSTS =
  anyOf(`posts articles stories topics threads orders transactions products messages comments beiträge
  artikel entradas publicaciones articoli berichten inlägg wpisy 投稿 記事`);
const FILLER =
  anyOf(`go goto to the show view see load set of zur zum gehe? aller à la ir a para vai alla ga naar
  till gå на к в перейти の へ に 件 を表示 로 으로`);

const whole = (source: string): Pattern => pattern(`^(?:${source})$`);
/** Chinese and Japanese have no spaces between their words. */
const AROUND = `(?:(?:${PAGE}|${ROWS}|${POSTS}|${FILLER}) ?){0,4}`;
const DIRECTIONS = Object.entries(WORDS).map(([key, words]) => `(?<${key}>${anyOf(words)})`);
const DIRECTED = whole(`${AROUND}(?:${DIRECTIONS.join('|')}) ?${AROUND}`);
const OF_PAGES = pattern(`${PAGE}|${ROWS}|${POSTS}`);
/** "Next 5 pages" skips some. */
const JUMP = /\d+ (pages|seiten|páginas|pagine)|向[前后後] ?\d/i;

const MORE = whole(
  anyOf(String.raw`(?:load|show|view|see|display|fetch|get)_(?:more|older|earlier|additional)(?:_\p{L}+){0,2} load_next(?:_\p{L}+)?
    (?:mehr|weitere|ältere)(?:_\p{L}+)?_(?:laden|anzeigen|zeigen) (?:zeige|lade)_mehr
    (?:voir|afficher|charger)_(?:plus|davantage|la_suite)(?:_d.*)? (?:ver|cargar|mostrar|carregar|exibir)_(?:más|mais)(?:_\p{L}+)?
    (?:mostra|carica|vedi)_(?:altr[ioe]|di_più)(?:_\p{L}+)? meer(?:_\p{L}+)?_(?:laden|tonen|weergeven) (?:toon|laad)_meer(?:_\p{L}+)?
    (?:visa|ladda|vis|last|indlæs)_(?:fler|flere|mer|mere)(?:_\p{L}+)? (?:näytä|lataa)_lisää (?:pokaż|załaduj|wczytaj)_więcej
    (?:načíst|zobrazit)_(?:další|více) daha_fazla(?:_göster|_yükle)? (?:показать|загрузить)_(?:ещ[её]|больше)(?:_\p{L}+)?
    (?:加载|查看|显示|載入|顯示)更多 もっと(?:見る|読み込む) さらに(?:表示|読み込む) 더_?보기 xem_thêm (?:عرض|تحميل)_المزيد`),
);
const BARE_MORE = whole(
  `(?:more|mehr|weitere|plus|más|mais|altri|meer|ещ[её]|更多)(?: de)?(?: (?:${ROWS}|${POSTS}))?`,
);
const NOT_ROWS =
  /filter|filtre|filtro|option|detail|détail|detalle|info|categor|kategor|brand|tags|action|column|about|text|descri|setting|like/;

const ARROWS: [RegExp, Direction, Meaning['by']][] = [
  [/^(?:[>›»▶►]+\||[⇥⏭])$/u, 'last', 'arrow'],
  [/^(?:\|[<‹«◀◄]+|[⇤⏮])$/u, 'first', 'arrow'],
  [/^(?:»+|[>›▶►❯]{2,}|[≫⟫》⏩])$/u, 'next', 'double'],
  [/^(?:«+|[<‹◀◄❮]{2,}|[≪⟪《⏪])$/u, 'previous', 'double'],
  [/^(?:[>›→❯▶►▸⟩〉＞⟶➔➜⇒]|-+>)$/u, 'next', 'arrow'],
  [/^(?:[<‹←❮◀◄◂⟨〈＜⟵⇐]|<-+)$/u, 'previous', 'arrow'],
];

/** A label must say nothing else: "Next quarter budget" and "Previous month" mean nothing here. */
export function meaningOfWords(label: string): Meaning | undefined {
  if (label.length > 60 || JUMP.test(label)) return undefined;
  // As in "Next page, page 2" and "Show more (20 of 230)".
  const words = label
    .toLowerCase()
    .replace(/(?<=\p{L}) ?(?:[,(].*|\d+ of \d+)/u, '')
    .replace(/[^\p{L}\p{M}]+/gu, ' ')
    .trim();
  if (!words) return undefined;
  if (MORE.test(words)) return NOT_ROWS.test(words) ? undefined : { direction: 'more', by: 'page' };
  if (BARE_MORE.test(words)) return { direction: 'more', by: words.includes(' ') ? 'page' : 'word' };
  const groups = DIRECTED.exec(words)?.groups;
  const key = groups && (Object.keys(WORDS) as (keyof typeof WORDS)[]).find((each) => groups[each]);
  if (!key) return undefined;
  const by = OF_PAGES.test(words) || /\d/.test(label) ? 'page' : 'word';
  if (key !== 'older' && key !== 'newer') return { direction: key, by };
  return { direction: key === 'older' ? 'next' : 'previous', by, isByAge: true };
}

export function meaningOfArrow(text: string): Meaning | undefined {
  const arrow = text.replace(/[\s[\]\p{M}]/gu, '');
  const found = ARROWS.find(([form]) => form.test(arrow));
  return found && { direction: found[1], by: found[2] };
}

const NAMES: [RegExp, Direction, Meaning['by']][] = [
  [/\b(load|show) ?more\b/, 'more', 'page'],
  [/\b(first ?page|page ?first|(seek|go ?to|go|btn|button) first)\b/, 'first', 'page'],
  [/\b(last ?page|page ?last|seek end|(go ?to|go|btn|button) last)\b/, 'last', 'page'],
  [/\b(next ?(page|posts)|pag(e|er|ing|ination) ?next)/, 'next', 'page'],
  [/\b(prev(ious)? ?(page|posts)|pag(e|er|ing|ination) ?prev)/, 'previous', 'page'],
  [
    /\b(double (\w+ )?right|right double|(angles|chevrons) right|fast forward|d arrow right)\b/,
    'next',
    'double',
  ],
  [
    /\b(double (\w+ )?left|left double|(angles|chevrons) left|fast (backward|rewind)|d arrow left)\b/,
    'previous',
    'double',
  ],
  [/\b(step forward|skip (next|forward|end)|bar right|right pipe)\b/, 'last', 'arrow'],
  [/\b(step backward|skip (previous|back|start)|bar left|left pipe)\b/, 'first', 'arrow'],
  [/\b(btn|lnk)?next(link|btn|button)?\b/, 'next', 'name'],
  [/\b(btn|lnk)?prev(ious)?(link|btn|button)?\b/, 'previous', 'name'],
  [/\b((chevron|angle|arrow|caret|icon) ?(right|forward)|right (arrow|chevron))\b/, 'next', 'arrow'],
  [
    /\b((chevron|angle|arrow|caret|icon) ?(left|back)|left (arrow|chevron)|navigate before)\b/,
    'previous',
    'arrow',
  ],
  [/\bfirst\b/, 'first', 'arrow'],
  [/\blast\b/, 'last', 'arrow'],
];

/** Each of `NAMES` has one of these, and most names have none. */
const MAY_NAME = /more|first|last|next|prev|right|left|forward|back|rewind|skip|seek|before/;

/** For class names and the names of icons, as `namesOf` gives them. */
export function meaningOfNames(names: string): Meaning | undefined {
  if (!MAY_NAME.test(names)) return undefined;
  if (/\b(jump|month|year|week|day|slide|step(?! (forward|backward))|article|post|tab)\b/.test(names))
    return undefined;
  const found = NAMES.find(([form]) => form.test(names));
  return found && { direction: found[1], by: found[2] };
}

/** What a pager is called, as `namesOf` gives it. */
export const PAGER_NAME =
  /pagina[tcçz]|paginier|\b(pagers?|paging|pages|pagenav\w*|page (nav\w*|numbers?|links?|list|controls?|selector|bar)|seitennav\w*|blaettern)\b/;
