// What a menu chooses among, told by its options. Only years, periods and accounts are offered unasked: each of their
// options has rows of its own, where a sort order, a page size or a language shows the same rows again.
import { anyOf, pattern, word } from '../../signs/patterns.ts';
import { namesOfCommonLanguages, wordsOf } from '../../values/dates/date-names.ts';
import { shareOf } from '../page-index/relations.ts';

export type Subject = 'year' | 'period' | 'account';

const YEAR = /(?<![\d.,])(?:19[5-9]|20[0-6])\d(?!\d|[.,]\d)/;
/** A count beside a label, as in "2024 (17)". */
const COUNT = /\s*[([]\d[\d.,]*[)\]]$/;
/** "First quarter of 2024" has this many words besides its year. A headline has more. */
const MAX_WORDS = 3;

const ACCOUNT = pattern(
  word(
    anyOf(`accounts? acct cards? kont[oai] konten karten? comptes? cartes? cuentas? tarjetas? cont[oai] cartão rekening(?:en)?
    rachun(?:ek|ki) [uú][cč]et hesap tili сч[её]та? карта iban portfolio depot`),
  ) + '|konto|口座|账户|帳戶|账号|계좌',
);
const AFTER_NAME = pattern(
  `^(?:${anyOf('id no nr num\\p{L}* name select\\p{L}* list menu filter picker dropdown choice (?:aus)?wahl (?:aus)?wählen kiezen')})$`,
);
const KIND_OF_ACCOUNT = pattern(
  word(
    anyOf(`checking chequing savings current_account credit_card money_market brokerage livret compte_(?:courant|joint|chèques?)
    épargne cuenta_(?:corriente|nómina) ahorros? conto_(?:corrente|deposito) conta_corrente poupança tagesgeld festgeld kreditkarte`),
  ) + '|(?:giro|spar|löne|lønns|gehalts)konto|(?:betaal|spaar)rekening|普通預金|定期預金',
);
/** A number of which only the end is shown, or an IBAN. */
const ACCOUNT_NUMBER =
  /(?:[*•·…]|\.{3}|\bx{2,}|\bending(?: in)?)[\s*•x-]*\d{3,5}\b|\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){3}/i;
/** The menus of the signed-in user, and of what can be done with an account, are called "Account" too. */
const OF_THE_USER = pattern(
  word(
    anyOf(
      `(?:sign|log)_?(?:in|out|off) settings profile? preferences password delete remove edit export löschen supprimer eliminar abmelden einstellungen déconnexion paramètres salir ajustes`,
    ),
  ),
);
const NOT_A_FILTER = pattern(
  word(
    anyOf(
      `birth born dob expir\\p{L}* exp naissance nacimiento nascita sort order_by from to von bis start end`,
    ),
  ) + '|geburt|ablauf|sortier',
);
const ALL = pattern(
  `^[-–—( ]*(?:show |view )?${word(anyOf('all any alle[sn]? tou(?:s|t|tes) tod[oa]s? tutt[ieo] alla kaikki wszystkie vše tüm[uü]? все'))}|全部|すべて|全て|所有|전체`,
);
const LATEST = pattern(
  word(
    anyOf(`last past recent latest this current ytd letzte[nrs]? aktuelle[rs]? derni[eè]re?s? [uú]ltim[oaie]s? laatste afgelopen senaste
    ostatni\\p{L}* последн\\p{L}*`),
  ) + '|過去|最近|최근',
);

const wordsIn = (label: string): string[] => label.match(/\p{L}+/gu) ?? [];

function isDated(label: string): boolean {
  return YEAR.test(label) && wordsIn(label).length <= MAX_WORDS && label.length <= 40;
}

/** An option that covers the others, or a part of one, and would give their rows a second time. */
export const overlapsOthers = (label: string, subject?: Subject): boolean =>
  !YEAR.test(label) &&
  (ALL.test(label) || ((subject === 'year' || subject === 'period') && LATEST.test(label)));

function timeSubject(labels: readonly string[]): Subject | undefined {
  const dated = labels.filter(isDated);
  if (new Set(dated).size < 2 || dated.length * 3 < labels.length * 2) return undefined;
  const years = dated.map((label) => Number(YEAR.exec(label)![0]));
  const steps = years.slice(1).map((year, at) => year - years[at]!);
  // Years come in order, and close together. Page sizes such as 1000, 2000 and 5000 do not.
  if (!(steps.every((step) => step >= 0) || steps.every((step) => step <= 0))) return undefined;
  if (shareOf(steps, (step) => Math.abs(step) <= 2) < 0.6) return undefined;
  const rests = new Set(dated.map((label) => label.replace(/\d+/g, '0')));
  if (rests.size === 1 && steps.every(Boolean)) return 'year';
  return dated.every((label) => isPeriod(label, dated)) ? 'period' : undefined;
}

/** "Select account" and `account_id` name an account. "Account type" and `account_language` do not. */
function namesAccount(name: string): boolean {
  const last = wordsIn(name).findLast((each) => !AFTER_NAME.test(each));
  return !!last && ACCOUNT.test(last);
}

/** Besides its figures, the label of a period has only the name of a month, and words that the others have too. */
function isPeriod(label: string, all: readonly string[]): boolean {
  const { months } = namesOfCommonLanguages();
  const sample = all.slice(0, 24);
  // Terms and seasons take turns, so each is in only some of a long list.
  const isCommon = (name: string): boolean =>
    sample.filter((each) => each.includes(name)).length >= Math.min(sample.length, 3);
  return wordsIn(label).every((name) => months.has(wordsOf(name).join('')) || isCommon(name));
}

/** `names` are what the page calls the control. A group of links is judged by its labels alone. */
export function subjectOf(offered: readonly string[], names: readonly string[] = []): Subject | undefined {
  const labels = offered.map((label) => label.replace(COUNT, '')).filter((label) => !overlapsOthers(label));
  if (labels.length < 2 || NOT_A_FILTER.test(names.join(' '))) return undefined;
  const time = timeSubject(labels.filter((label) => !overlapsOthers(label, 'year')));
  if (time) return time;
  if (labels.some((label) => OF_THE_USER.test(label))) return undefined;
  const readsAsAccount = (label: string): boolean =>
    ACCOUNT_NUMBER.test(label) || KIND_OF_ACCOUNT.test(label);
  return names.some(namesAccount) || shareOf(labels, readsAsAccount) > 0.6 ? 'account' : undefined;
}
