import { Unresolved } from '../refusal.ts';
import { quoted } from '../wording.ts';
import { plainForm, type Typed } from './reading.ts';

// No lone "x" or dash: tables use each of them for both answers.
const TRUE =
  'true yes y on 1 ✓ ✔ ☑ ✅ ja wahr oui vrai sí si sì sim tak ano igen kyllä da evet да так はい 是 예';
const FALSE =
  'false no n off 0 ✗ ✘ ☐ ❌ nein falsch non faux não nee nej nei nie ne nem ei nu hayır ' +
  'нет ні いいえ 否 아니요';

const VALUES = new Map([
  ...TRUE.split(' ').map((word) => [word, 'true'] as const),
  ...FALSE.split(' ').map((word) => [word, 'false'] as const),
]);

export function readBoolean(text: string): Typed | Unresolved {
  // U+FE0F asks for the emoji form of a check mark.
  const value = VALUES.get(plainForm(text).toLowerCase().replace('\ufe0f', ''));
  if (value) return { value };
  return new Unresolved(
    'not_a_boolean',
    `${quoted(text)} is neither yes nor no. Map it with an enum transform.`,
  );
}
