// The names of months and weekdays, from `Intl`, in the forms that pages use.
import type { Locale } from '../locale.ts';
import { plainForm } from '../reading.ts';

export interface DateNames {
  /** From 1. Several where languages disagree: listopad is November in Polish and October in Croatian. */
  months: Map<string, number[]>;
  /** From 0 for Sunday. */
  weekdays: Map<string, number[]>;
}

/** The languages whose names are known when there is no locale to ask. */
const COMMON_LANGUAGES =
  `en ar bg ca cs da de el es et fi fr he hi hr hu id it ja ko lt lv nb nl pl pt ro ru sk
  sl sr sv th tr uk vi zh`.split(/\s+/);

/** Words that join the parts of a date, and the endings of ordinals. */
const FILLERS = new Set(
  `st nd rd th of the on er re e le de del d di el il em den dem am r roku m gada g º ª o г года год р року ngay`.split(
    ' ',
  ),
);

/** Spellings in common use that `Intl` does not give. */
const MORE_MONTHS: Record<string, Record<string, number>> = {
  de: { janner: 1, jan: 1, feber: 2, maerz: 3, mrz: 3 },
  es: { setiembre: 9, set: 9 },
  nl: { mar: 3 },
};

const SHORTEST_MONTH = 3;
const SHORTEST_WEEKDAY = 2;

/** The words of a text without letter case, accents and fillers. Joined, they are the key of a name. */
export function wordsOf(text: string): string[] {
  const folded = /^[ -~]*$/.test(text)
    ? text.toLowerCase()
    : text
        .toLowerCase()
        .normalize('NFD')
        .replace(/[\u0300-\u036f]/g, '')
        .replace(/ที่|[พค]\.ศ\./g, ' ')
        .replaceAll('ı', 'i')
        .replaceAll('ς', 'σ');
  return folded.split(/[ .,/'()°،-]+/).filter((word) => word && !FILLERS.has(word));
}

function add(names: Map<string, number[]>, key: string, number: number): void {
  const numbers = names.get(key) ?? [];
  if (key && !numbers.includes(number)) names.set(key, [...numbers, number]);
}

/** Adds the beginnings that only one name has, such as "Sept" and "Thurs". */
function addAbbreviations(names: Map<string, number[]>, shortest: number): void {
  const beginnings = new Map<string, number[]>();
  for (const [name, numbers] of names)
    for (let length = shortest; length < name.length; length++)
      for (const number of numbers) add(beginnings, name.slice(0, length), number);
  for (const [beginning, numbers] of beginnings)
    if (numbers.length === 1 && !names.has(beginning)) names.set(beginning, numbers);
}

function addLanguage({ months, weekdays }: DateNames, tag: string, language: string): void {
  const addPart = (part: 'month' | 'weekday', options: Intl.DateTimeFormatOptions): void => {
    const format = new Intl.DateTimeFormat(tag, { ...options, calendar: 'gregory', timeZone: 'UTC' });
    for (let index = 0; index < (part === 'month' ? 12 : 7); index++) {
      // 1 January 2023 was a Sunday.
      const day = part === 'month' ? Date.UTC(2023, index, 1) : Date.UTC(2023, 0, 1 + index);
      const written = format.formatToParts(day).find(({ type }) => type === part)?.value ?? '';
      const key = wordsOf(plainForm(written)).join('');
      if (part === 'weekday') add(weekdays, key, index);
      // Hebrew joins "in" to the name of the month.
      else for (const name of language === 'he' ? [key, `ב${key}`] : [key]) add(months, name, index + 1);
    }
  };
  for (const width of ['long', 'short'] as const) {
    addPart('month', { month: width });
    // Beside a day, many languages put the month in the genitive.
    addPart('month', { month: width, day: 'numeric' });
    addPart('weekday', { weekday: width });
  }
  if (language === 'fi') addPart('weekday', { dateStyle: 'full' });
  for (const [name, month] of Object.entries(MORE_MONTHS[language] ?? {})) add(months, name, month);
}

const namesByLocale = new WeakMap<Locale, DateNames>();
let commonNames: DateNames | undefined;

export function namesOf(locale: Locale): DateNames {
  let names = namesByLocale.get(locale);
  if (!names) {
    namesByLocale.set(locale, (names = { months: new Map(), weekdays: new Map() }));
    addLanguage(names, locale.tag, locale.language);
    addAbbreviations(names.months, SHORTEST_MONTH);
    addAbbreviations(names.weekdays, SHORTEST_WEEKDAY);
  }
  return names;
}

export function namesOfCommonLanguages(): DateNames {
  if (!commonNames) {
    commonNames = { months: new Map(), weekdays: new Map() };
    for (const language of COMMON_LANGUAGES) addLanguage(commonNames, language, language);
    // Outside its language one letter is no weekday: the h of "4 mars 10h" is not the Hungarian Monday.
    for (const name of commonNames.weekdays.keys())
      if (/^[a-z]$/.test(name)) commonNames.weekdays.delete(name);
  }
  return commonNames;
}
