import fc from 'fast-check';
import type { ValueType } from './value.ts';
import { Unresolved } from '../refusal.ts';
import { convertColumn, type Locales } from './convert.ts';

/** Each result as its value and any currency, or as `!code`. */
export const converted = (type: ValueType, texts: string[], locales: Locales = {}, machine = false) =>
  convertColumn(
    type,
    texts.map((text) => ({ text, machine, baseUrl: 'https://shop.example/a/' })),
    locales,
  ).map((result) => (result instanceof Unresolved ? `!${result.code}` : Object.values(result).join(' ')));

export const LOCALES =
  `en-US en-GB en-IN de-DE de-CH de-AT fr-FR fr-CH es-ES es-MX it-IT pt-BR pt-PT nl-NL sv-SE nb-NO
  da-DK fi-FI pl-PL cs-CZ sk-SK hu-HU ro-RO ru-RU uk-UA bg-BG el-GR tr-TR he-IL ar-EG hi-IN bn-BD th-TH vi-VN id-ID
  ja-JP ko-KR zh-CN zh-TW ca-ES hr-HR lt-LT lv-LV et-EE sl-SI`.split(/\s+/);

/** More runs than usual for a cheap property, and more still where RUNS asks for them. */
export const atLeast = (runs: number) => ({ numRuns: Math.max(runs, fc.readConfigureGlobal().numRuns ?? 0) });
